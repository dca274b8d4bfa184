package io.lakeferry.connector.sqlserver;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.sql.Types;

/**
 * The type in which a column's values travel by bulk copy, and in which they are staged.
 *
 * @param code as in {@link Types}
 * @param size digits, or the units of text or binary data; 0 for max, and for the types that have none
 */
record BulkType(int code, int size, int scale) {
    /** For what the server parses: a GUID, a time of day, a time with an offset or a seventh digit. */
    private static final BulkType SPELLED = new BulkType(Types.VARCHAR, 40, 0);

    static BulkType of(Column column) {
        if (column.type() instanceof ColumnType.Decimal decimal) {
            return new BulkType(Types.DECIMAL, decimal.precision(), decimal.scale());
        }
        SqlType declared = column.sqlType();
        int size = declared.isVerbatim() ? declared.size() : 0;
        return switch ((Scalar) column.type()) {
            case BOOLEAN -> plain(Types.BIT);
            case BYTE, SHORT -> plain(Types.SMALLINT);
            case INTEGER -> plain(Types.INTEGER);
            case LONG -> plain(Types.BIGINT);
            case FLOAT -> plain(Types.REAL);
            case DOUBLE -> plain(Types.DOUBLE);
            case DATE -> plain(Types.DATE);
            case TIMESTAMP, TIMESTAMP_NTZ -> new BulkType(Types.TIMESTAMP, 0, SqlType.MICROSECOND_DIGITS);
            case BINARY -> new BulkType(Types.VARBINARY, size > SqlServerTypes.MAX_BYTES ? 0 : size, 0);
            case STRING -> SqlServerTypes.isSpelled(column) ? SPELLED : unicode(size);
        };
    }

    private static BulkType plain(int code) {
        return new BulkType(code, 0, 0);
    }

    /** A character may take two units. */
    private static BulkType unicode(int characters) {
        int most = SqlServerTypes.MAX_UNICODE_LENGTH;
        return new BulkType(Types.NVARCHAR, characters > most ? 0 : Math.min(2 * characters, most), 0);
    }

    boolean isMax() {
        return size == 0 && (code == Types.NVARCHAR || code == Types.VARBINARY);
    }

    static String declaration(Column column) {
        BulkType type = of(column);
        return switch (type.code()) {
            case Types.NVARCHAR -> "nvarchar" + SqlServerTypes.length(type.size());
            case Types.VARBINARY -> "varbinary" + SqlServerTypes.length(type.size());
            case Types.VARCHAR -> "varchar" + SqlServerTypes.length(type.size());
            case Types.TIMESTAMP -> "datetime2(" + type.scale() + ")";
            default -> SqlServerWriting.plainDeclaration(column.type());
        };
    }
}
