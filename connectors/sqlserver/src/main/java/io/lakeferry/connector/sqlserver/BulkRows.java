package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.toCollection;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch as the driver's bulk copy reads it. Dates and times go as text, which is how it would send them anyway. */
final class BulkRows implements ISQLServerBulkData {
    private static final long serialVersionUID = 1;

    private final transient BatchRows rows;
    private final transient List<Column> columns;
    private final transient List<List<@Nullable Object>> step = new ArrayList<>();
    private int rowsInStep;
    private int row;
    private long sent;

    BulkRows(BatchRows rows) {
        this.rows = rows;
        this.columns = rows.columns();
    }

    long sent() {
        return sent;
    }

    /** The staging type that is just what {@link #getColumnType} and {@link #getPrecision} describe. */
    static String declaration(Column column) {
        return switch (jdbcType(column)) {
            case Types.NVARCHAR -> "nvarchar" + SqlServerTypes.length(length(column));
            case Types.VARBINARY -> "varbinary" + SqlServerTypes.length(length(column));
            case Types.VARCHAR -> "varchar(" + length(column) + ")";
            default -> SqlServerWriting.plainDeclaration(column.type());
        };
    }

    private static int jdbcType(Column column) {
        if (!(column.type() instanceof Scalar scalar)) {
            return Types.DECIMAL;
        }
        return switch (scalar) {
            case BOOLEAN -> Types.BIT;
            case BYTE, SHORT -> Types.SMALLINT;
            case INTEGER -> Types.INTEGER;
            case LONG -> Types.BIGINT;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case BINARY -> Types.VARBINARY;
            case STRING -> isParsed(column) ? Types.VARCHAR : Types.NVARCHAR;
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> Types.VARCHAR;
        };
    }

    private static boolean isParsed(Column column) {
        return column.valueMeaning().isTime()
                || column.sqlType().kind() == SqlType.Kind.TIME
                || column.sqlType().kind() == SqlType.Kind.UUID;
    }

    /** 0 for max. A character may take two of nvarchar's units. */
    private static int length(Column column) {
        if (isParsed(column)) {
            return 40;
        }
        int size = column.sqlType().isVerbatim() ? column.sqlType().size() : 0;
        return column.type() == Scalar.BINARY
                ? (size > SqlServerTypes.MAX_BYTES ? 0 : size)
                : size > SqlServerTypes.MAX_UNICODE_LENGTH ? 0 : Math.min(2 * size, SqlServerTypes.MAX_UNICODE_LENGTH);
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return IntStream.rangeClosed(1, columns.size()).boxed().collect(toCollection(TreeSet::new));
    }

    @Override
    public String getColumnName(int position) {
        return rows.names().get(position - 1);
    }

    @Override
    public int getColumnType(int position) {
        return jdbcType(columns.get(position - 1));
    }

    @Override
    public int getPrecision(int position) {
        Column column = columns.get(position - 1);
        if (column.type() instanceof ColumnType.Decimal decimal) {
            return decimal.precision();
        }
        boolean sized = column.type() == Scalar.STRING
                || column.type() == Scalar.BINARY
                || column.type().isTime();
        return !sized ? 0 : length(column) == 0 ? Integer.MAX_VALUE : length(column);
    }

    @Override
    public int getScale(int position) {
        return columns.get(position - 1).type() instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
    }

    @Override
    public boolean next() {
        if (++row >= rowsInStep) {
            rowsInStep = rows.next();
            row = 0;
            step.clear();
            for (int column = 0; rowsInStep > 0 && column < columns.size(); column++) {
                step.add(rows.values(column));
            }
        }
        return rowsInStep > 0;
    }

    @Override
    public @Nullable Object[] getRowData() {
        @Nullable Object[] values = new Object[columns.size()];
        for (int column = 0; column < values.length; column++) {
            values[column] =
                    converted(step.get(column).get(row), columns.get(column).type());
        }
        sent++;
        return values;
    }

    private static @Nullable Object converted(@Nullable Object value, ColumnType type) {
        if (value instanceof Long number && type != Scalar.LONG) {
            return type == Scalar.INTEGER ? (Object) number.intValue() : (Object) number.shortValue();
        }
        if (value instanceof Instant instant) {
            LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            return time.toLocalDate() + " " + time.toLocalTime();
        }
        return value instanceof LocalDate date ? date.toString() : value;
    }
}
