package io.lakeferry.connector.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.sqlserver.SqlServerValueConverters;
import io.lakeferry.connector.debezium.RawValues;
import io.lakeferry.connector.jdbc.JdbcTypes;
import io.lakeferry.connector.jdbc.SpelledValues;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import microsoft.sql.DateTimeOffset;
import org.jspecify.annotations.Nullable;

/** Spells the driver's values for the way through a log's spool, and decodes them to just what a full read gives. */
public final class LogValues extends RawValues {
    /** The driver's old calendar turns the ten days that it lacks into the ten that follow. */
    private static final LocalDate FIRST_IN_DOUBT = LocalDate.of(1582, 10, 5);

    private static final LocalDate LAST_IN_DOUBT = LocalDate.of(1582, 10, 24);

    /** The placeholder stands for a large value that is NULL, and that an update left so. */
    @Override
    protected byte @Nullable [] bytes(Object value) {
        if (value == SqlServerValueConverters.UNAVAILABLE_VALUE) {
            return null;
        }
        if (value instanceof Timestamp time) {
            return ifCertain(time.toLocalDateTime().toLocalDate(), time.toLocalDateTime());
        }
        if (value instanceof java.sql.Date date) {
            return ifCertain(date.toLocalDate(), date.toLocalDate());
        }
        if (value instanceof DateTimeOffset time) {
            OffsetDateTime exact = time.getOffsetDateTime();
            return ifCertain(exact.toLocalDate(), SqlServerAccess.OFFSET_TIME.format(exact));
        }
        return spell(value);
    }

    private static byte[] ifCertain(LocalDate date, Object value) {
        return date.isBefore(FIRST_IN_DOUBT) || date.isAfter(LAST_IN_DOUBT) ? spell(value) : Change.UNREADABLE;
    }

    static byte[] spell(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        String text = value instanceof Boolean flag
                ? (flag ? "1" : "0")
                : value instanceof BigDecimal number
                        ? number.toPlainString()
                        : value instanceof Float number
                                ? Double.toString(number)
                                : value instanceof LocalTime time
                                        ? time.atDate(LocalDate.EPOCH).toString()
                                        : value.toString();
        return text.getBytes(UTF_8);
    }

    /** As a SELECT of {@link SqlServerTypes#selected} gives it. */
    static byte @Nullable [] read(ResultSet row, int position, SourceColumn column) throws SQLException {
        Object value = column.type() == Scalar.DATE
                ? row.getObject(position, LocalDate.class)
                : column.type() == Scalar.TIMESTAMP_NTZ
                        ? row.getObject(position, LocalDateTime.class)
                        : column.declared().type().kind() == SqlType.Kind.TIME
                                ? row.getObject(position, LocalTime.class)
                                : row.getObject(position);
        if (value instanceof String text && !ExactText.isExact(row, position, text)) {
            return Change.UNREADABLE;
        }
        return value == null ? null : spell(value);
    }

    static List<ChangeLog.Decoder> decoders(TableRead read) {
        return read.columns().stream().map(LogValues::decoder).toList();
    }

    private static ChangeLog.Decoder decoder(SourceColumn column) {
        SqlType declared = column.declared().type();
        if (column.type() == Scalar.TIMESTAMP) {
            return (value, sink) -> JdbcTypes.writeTime(
                    OffsetDateTime.parse(new String(value, UTF_8), SqlServerAccess.OFFSET_TIME), sink);
        }
        if (column.type() == Scalar.TIMESTAMP_NTZ) {
            return (value, sink) -> JdbcTypes.writeTime(
                    LocalDateTime.parse(new String(value, UTF_8)).atOffset(ZoneOffset.UTC), sink);
        }
        if (declared.kind() == SqlType.Kind.TIME) {
            return (value, sink) -> JdbcTypes.writeText(
                    SqlServerTypes.time(
                            LocalDateTime.parse(new String(value, UTF_8)).toLocalTime(), declared.scale()),
                    sink);
        }
        SpelledValues spelled = new SpelledValues(column.type());
        return (value, sink) -> spelled.write(value, 0, value.length, sink);
    }
}
