package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.postgresql.ColumnFormat.Wire;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.postgresql.core.Oid;

/** Maps PostgreSQL's types, from the catalogue alone. A type without a counterpart arrives as its text. */
final class PostgresTypes {
    /** @param element the element type of an array whose text separates elements by commas, or 0 */
    private record CatalogueType(
            String name, boolean isEnum, long base, int baseModifier, int dimensions, long element) {}

    private static final String TYPE = """
            SELECT format_type(t.oid, NULL), t.typtype = 'e', t.typbasetype, t.typtypmod, t.typndims, coalesce(e.oid, 0)
            FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid AND e.typdelim = ',' WHERE t.oid = ?::bigint::oid""";

    private static final int MODIFIER_OFFSET = 4;
    private static final int MONEY_DIGITS = 19;

    private final Map<Long, CatalogueType> known = new ConcurrentHashMap<>();

    boolean isNumeric(long oid) {
        return oid == Oid.NUMERIC || oid == Oid.NUMERIC_ARRAY;
    }

    /** Puts together again what the driver took apart; it does not know that a scale may be negative. */
    static int numericModifier(int precision, int scale) {
        return precision == 0 ? -1 : ((precision << 16) | (scale & 0xFFFF)) + MODIFIER_OFFSET;
    }

    String name(Connection connection, long oid) throws SQLException {
        return lookUp(connection, oid).name();
    }

    ColumnFormat format(Connection connection, long oid, int modifier) throws SQLException {
        return switch ((int) oid) {
            case Oid.BOOL -> binary(Scalar.BOOLEAN, Wire.BOOLEAN);
            case Oid.INT2 -> binary(Scalar.SHORT, Wire.INT2);
            case Oid.INT4 -> binary(Scalar.INTEGER, Wire.INT4);
            case Oid.INT8 -> binary(Scalar.LONG, Wire.INT8);
            case Oid.OID -> binary(Scalar.LONG, Wire.UNSIGNED_INT4);
            case Oid.FLOAT4 -> binary(Scalar.FLOAT, Wire.FLOAT4);
            case Oid.FLOAT8 -> binary(Scalar.DOUBLE, Wire.FLOAT8);
            case Oid.NUMERIC -> numeric(modifier);
            case Oid.MONEY -> binary(new ColumnType.Decimal(MONEY_DIGITS, moneyScale(connection)), Wire.INT8);
            case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.JSON -> binary(Scalar.STRING, Wire.BYTES);
            case Oid.JSONB -> binary(Scalar.STRING, Wire.JSONB);
            case Oid.UUID -> binary(Scalar.STRING, Wire.UUID);
            case Oid.BYTEA -> binary(Scalar.BINARY, Wire.BYTES);
            case Oid.DATE -> binary(Scalar.DATE, Wire.DATE);
            case Oid.TIMESTAMP -> binary(Scalar.TIMESTAMP_NTZ, Wire.TIMESTAMP);
            case Oid.TIMESTAMPTZ -> binary(Scalar.TIMESTAMP, Wire.TIMESTAMP);
            default -> derived(connection, lookUp(connection, oid), modifier);
        };
    }

    private ColumnFormat derived(Connection connection, CatalogueType type, int modifier) throws SQLException {
        if (type.isEnum()) {
            return binary(Scalar.STRING, Wire.BYTES);
        }
        if (type.base() != 0 && type.dimensions() <= 1) {
            return format(connection, type.base(), type.baseModifier());
        }
        if (type.element() != 0) {
            ColumnFormat element = format(connection, type.element(), modifier);
            if (!element.isArray()) {
                return new ColumnFormat(new ColumnType.Array(element.type()), element.wire(), element.asText());
            }
        }
        return ColumnFormat.AS_TEXT;
    }

    private static ColumnFormat numeric(int modifier) {
        if (modifier < MODIFIER_OFFSET) {
            return ColumnFormat.AS_TEXT;
        }
        int bits = modifier - MODIFIER_OFFSET;

        ColumnType type = ColumnType.Decimal.holding(bits >>> 16, signedScale(bits));
        return type instanceof ColumnType.Decimal ? binary(type, Wire.NUMERIC) : ColumnFormat.AS_TEXT;
    }

    /** The scale is a signed number of 11 bits. */
    static int signedScale(int bits) {
        return (bits << 21) >> 21;
    }

    private static ColumnFormat binary(ColumnType type, Wire wire) {
        return new ColumnFormat(type, wire, false);
    }

    /** Money is a count of the smallest unit of the server's currency. */
    private static int moneyScale(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT scale(1::money::numeric)")) {
            row.next();
            return row.getInt(1);
        }
    }

    private CatalogueType lookUp(Connection connection, long oid) throws SQLException {
        CatalogueType type = known.get(oid);
        if (type == null) {
            try (PreparedStatement statement = connection.prepareStatement(TYPE)) {
                statement.setLong(1, oid);
                try (ResultSet row = statement.executeQuery()) {
                    row.next();
                    type = new CatalogueType(
                            row.getString(1),
                            row.getBoolean(2),
                            row.getLong(3),
                            row.getInt(4),
                            row.getInt(5),
                            row.getLong(6));
                }
            }
            known.put(oid, type);
        }
        return type;
    }
}
