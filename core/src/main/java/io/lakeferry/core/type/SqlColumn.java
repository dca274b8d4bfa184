package io.lakeferry.core.type;

/**
 * How a database declares a column.
 *
 * @param keyPosition in the primary key, from 1; 0 outside it
 */
public record SqlColumn(SqlType type, boolean notNull, int keyPosition, Filling filling) {
    /** Where the column's value comes from, other than from an insert. */
    public enum Filling {
        NONE,
        DEFAULT,
        IDENTITY,
        /** It takes no value. */
        COMPUTED
    }

    public static SqlColumn nullable(SqlType type) {
        return new SqlColumn(type, false, 0, Filling.NONE);
    }

    public SqlColumn withType(SqlType newType) {
        return new SqlColumn(newType, notNull, keyPosition, filling);
    }

    public SqlColumn withNotNull(boolean required) {
        return new SqlColumn(type, required, keyPosition, filling);
    }
}
