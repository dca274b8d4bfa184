package io.lakeferry.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.JavaValues;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Maps the standard JDBC types. Any other type arrives as the driver's text for it. */
public final class JdbcTypes {

    private static final ColumnType UNSIGNED_LONG = new ColumnType.Decimal(20, 0);

    /** Drivers give some larger number for text without a limit. */
    private static final int MAX_DECLARED_LENGTH = 65_535;

    private JdbcTypes() {}

    static ColumnType of(ResultSetMetaData metadata, int position) throws SQLException {
        return switch (metadata.getColumnType(position)) {
            case Types.BOOLEAN -> Scalar.BOOLEAN;
            case Types.BIT -> metadata.getPrecision(position) <= 1 ? Scalar.BOOLEAN : Scalar.STRING;
            case Types.TINYINT -> Scalar.SHORT;
            case Types.SMALLINT -> metadata.isSigned(position) ? Scalar.SHORT : Scalar.INTEGER;
            case Types.INTEGER -> metadata.isSigned(position) ? Scalar.INTEGER : Scalar.LONG;
            case Types.BIGINT -> metadata.isSigned(position) ? Scalar.LONG : UNSIGNED_LONG;
            case Types.REAL -> Scalar.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> Scalar.DOUBLE;
            // Drivers report decimal floating point as NUMERIC too, with a scale that it does not have.
            case Types.NUMERIC, Types.DECIMAL ->
                metadata.getColumnTypeName(position).equalsIgnoreCase("DECFLOAT")
                        ? Scalar.STRING
                        : ColumnType.Decimal.holding(metadata.getPrecision(position), metadata.getScale(position));
            case Types.DATE -> Scalar.DATE;
            case Types.TIMESTAMP -> Scalar.TIMESTAMP_NTZ;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Scalar.TIMESTAMP;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                UUID.class.getName().equals(metadata.getColumnClassName(position)) ? Scalar.STRING : Scalar.BINARY;
            default -> Scalar.STRING;
        };
    }

    /** Only lengths and digits are taken from a driver that is not known. */
    static SqlType declared(ResultSetMetaData metadata, int position, ColumnType type) throws SQLException {
        int size = metadata.getPrecision(position);
        return switch (metadata.getColumnType(position)) {
            case Types.CHAR, Types.NCHAR, Types.VARCHAR, Types.NVARCHAR ->
                SqlType.of(SqlType.Kind.VARYING, size > 0 && size <= MAX_DECLARED_LENGTH ? size : 0, 0);
            case Types.TIMESTAMP ->
                SqlType.of(
                        SqlType.Kind.TIMESTAMP, 0, Math.max(SqlType.MICROSECOND_DIGITS, metadata.getScale(position)));
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                SqlType.of(
                        SqlType.Kind.OFFSET_TIMESTAMP,
                        0,
                        Math.max(SqlType.MICROSECOND_DIGITS, metadata.getScale(position)));
            default -> SqlType.holding(type);
        };
    }

    /** Dates and times are read as java.time values only: those of java.sql depend on the JVM's zone and calendar. */
    public static RowAccess.Reader reader(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return object(BigDecimal.class, (value, sink) -> sink.writeDecimal(value, decimal));
        }
        return switch ((Scalar) type) {
            case BOOLEAN -> object(Boolean.class, (value, sink) -> sink.writeLong(value ? 1 : 0));
            case BYTE, SHORT, INTEGER, LONG ->
                (row, position, sink) -> {
                    long value = row.getLong(position);
                    if (row.wasNull()) {
                        sink.writeNull();
                    } else if (type == Scalar.LONG || value == (type == Scalar.INTEGER ? (int) value : (short) value)) {
                        sink.writeLong(value);
                    } else {
                        throw ValueException.doesNotFit("a number", type);
                    }
                };
            case FLOAT -> object(Float.class, (value, sink) -> sink.writeFloat(value));
            case DOUBLE -> object(Double.class, (value, sink) -> sink.writeDouble(value));
            case STRING -> (row, position, sink) -> write(row.getString(position), sink, JdbcTypes::writeText);
            case BINARY -> object(byte[].class, (value, sink) -> sink.writeBytes(value, 0, value.length));
            case DATE -> object(LocalDate.class, (value, sink) -> sink.writeLong(JavaValues.encode(value)));
            case TIMESTAMP -> object(OffsetDateTime.class, JdbcTypes::writeTime);
            case TIMESTAMP_NTZ ->
                object(LocalDateTime.class, (value, sink) -> writeTime(value.atOffset(ZoneOffset.UTC), sink));
        };
    }

    public static <T> RowAccess.Reader object(Class<T> type, BiConsumer<T, ColumnSink> writer) {
        return (row, position, sink) -> write(row.getObject(position, type), sink, writer);
    }

    private static <T> void write(@Nullable T value, ColumnSink sink, BiConsumer<T, ColumnSink> writer) {
        if (value == null) {
            sink.writeNull();
        } else {
            writer.accept(value, sink);
        }
    }

    public static void writeTime(OffsetDateTime value, ColumnSink sink) {
        long microseconds = JavaValues.encode(value.toInstant());
        if (value.getNano() % 1000 == 0 && value.getOffset().getTotalSeconds() == 0) {
            sink.writeLong(microseconds);
        } else {
            sink.writeExactTime(value);
        }
    }

    public static void writeText(String text, ColumnSink sink) {
        byte[] bytes = text.getBytes(UTF_8);
        // Half a surrogate pair turns into a question mark without a word.
        if (hasQuestionMark(bytes) && !new String(bytes, UTF_8).equals(text)) {
            throw new ValueException(
                    "the text is not valid Unicode",
                    "Correct the row, or copy a query that casts the column to binary.");
        }
        sink.writeBytes(bytes, 0, bytes.length);
    }

    private static boolean hasQuestionMark(byte[] bytes) {
        for (byte value : bytes) {
            if (value == '?') {
                return true;
            }
        }
        return false;
    }
}
