package io.lakeferry.connector.postgresql;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.postgresql.core.Oid;

/** Between PostgreSQL's names for types and {@link SqlType}. */
final class PostgresDeclarations {
    static final String VENDOR = "postgresql";

    /** A type that another server need not have. */
    private static final String USER_DEFINED = "postgresql, user-defined";

    private static final long FIRST_USER_OID = 10_000;
    private static final int MAX_LENGTH = 10_485_760;

    private PostgresDeclarations() {}

    /** @param name without modifiers */
    static SqlType read(String name, long oid, ColumnType type, ResultSetMetaData metadata, int position)
            throws SQLException {
        int size = switch ((int) oid) {
            case Oid.VARCHAR, Oid.BPCHAR, Oid.BIT, Oid.VARBIT, Oid.NUMERIC, Oid.NUMERIC_ARRAY ->
                metadata.getPrecision(position);
            default -> 0;
        };
        size = size < 0 || size > MAX_LENGTH ? 0 : size;
        int scale = switch ((int) oid) {
            case Oid.TIME, Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> metadata.getScale(position);
            case Oid.NUMERIC, Oid.NUMERIC_ARRAY -> PostgresTypes.signedScale(metadata.getScale(position));
            default -> 0;
        };
        SqlType.Kind kind = switch ((int) oid) {
            case Oid.BOOL, Oid.INT2, Oid.INT4, Oid.INT8, Oid.FLOAT4, Oid.FLOAT8, Oid.DATE -> SqlType.Kind.PLAIN;

            case Oid.NUMERIC -> type == Scalar.STRING ? SqlType.Kind.NUMBER : SqlType.Kind.PLAIN;
            case Oid.TEXT, Oid.VARCHAR, Oid.BYTEA -> SqlType.Kind.VARYING;
            case Oid.BPCHAR -> SqlType.Kind.PADDED;
            case Oid.UUID -> SqlType.Kind.UUID;
            case Oid.JSON, Oid.JSONB -> SqlType.Kind.JSON;
            case Oid.TIME -> SqlType.Kind.TIME;
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> SqlType.Kind.TIMESTAMP;
            default -> SqlType.Kind.OTHER;
        };
        // Only a column that is declared with several dimensions is read as text again.
        boolean isTextOfArray = type == Scalar.STRING && name.endsWith("[]");
        boolean builtIn = oid < FIRST_USER_OID
                && !name.startsWith("reg")
                && !name.startsWith("pg_")
                && !name.startsWith("record");
        return SqlType.of(kind, size, scale)
                .spelled(
                        builtIn ? VENDOR : USER_DEFINED,
                        modified(name, size, scale, kind) + (isTextOfArray ? "[]" : ""));
    }

    private static String modified(String name, int size, int scale, SqlType.Kind kind) {
        if (kind == SqlType.Kind.TIME || kind == SqlType.Kind.TIMESTAMP) {
            return scale == SqlType.MICROSECOND_DIGITS ? name : name.replaceFirst(" ", "(" + scale + ") ");
        }
        if (size == 0) {
            return unlimited(name);
        }
        return name.startsWith("numeric")
                ? name.replace("numeric", "numeric(" + size + "," + scale + ")")
                : name + "(" + size + ")";
    }

    /** Without a length, character and bit would mean a length of one. */
    private static String unlimited(String name) {
        return name.replaceFirst("^character(?=\\[|$)", "bpchar").replaceFirst("^bit(?=\\[|$)", "varbit");
    }

    static String of(Column column) {
        SqlType type = column.sqlType();
        if (type.spelling() != null) {
            return type.spelling().declaration();
        }
        boolean text = column.type() == Scalar.STRING;
        String name = switch (type.kind()) {
            case VARYING -> text && type.size() > 0 ? "character varying" : ofBatch(column.type());
            case PADDED -> text ? "character" : "bytea";
            case UUID -> "uuid";
            case JSON -> "json";
            case NUMBER -> "numeric";
            case TIME -> "time without time zone";
            case PLAIN, UNSIGNED, OTHER, TIMESTAMP, TICKS, MINUTES, OFFSET_TIMESTAMP -> ofBatch(column.type());
        };
        return modified(name, text ? type.size() : 0, type.scale(), type.kind());
    }

    /** An explicit cast cuts a value to a length; the assignment that follows refuses it instead. */
    static String forCast(Column column) {
        return unlimited(of(column).replaceFirst("\\(\\d+(,-?\\d+)?\\)", ""));
    }

    static String ofBatch(ColumnType type) {
        if (type instanceof ColumnType.Array array) {
            return ofBatch(array.element()) + "[]";
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        return switch ((Scalar) type) {
            case BOOLEAN -> "boolean";
            case BYTE, SHORT -> "smallint";
            case INTEGER -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case STRING -> "text";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp with time zone";
            case TIMESTAMP_NTZ -> "timestamp without time zone";
        };
    }
}
