package io.lakeferry.connector.postgresql;

import io.lakeferry.core.type.ColumnType;

/**
 * How a column travels in a binary COPY.
 *
 * @param wire the encoding of the value or, for an array, of its elements
 * @param asText whether the server turns the value into its text first
 */
record ColumnFormat(ColumnType type, Wire wire, boolean asText) {
    static final ColumnFormat AS_TEXT = new ColumnFormat(ColumnType.Scalar.STRING, Wire.BYTES, true);

    enum Wire {
        BOOLEAN,
        INT2,
        INT4,
        INT8,
        UNSIGNED_INT4,
        FLOAT4,
        FLOAT8,
        NUMERIC,
        BYTES,
        JSONB,
        UUID,
        DATE,
        TIMESTAMP
    }

    boolean isArray() {
        return type instanceof ColumnType.Array;
    }

    ColumnType valueType() {
        return type.valueType();
    }

    String select(String column) {
        if (!asText) {
            return column;
        }
        // format() gives what psql shows, which a cast does not for all types; IS NULL is also true of a row of nulls.
        return isArray()
                ? column + "::text::text[]"
                : "CASE WHEN num_nulls(" + column + ") = 0 THEN format('%s', " + column + ") END";
    }
}
