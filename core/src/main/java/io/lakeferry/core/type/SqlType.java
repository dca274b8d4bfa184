package io.lakeferry.core.type;

import io.lakeferry.core.type.ColumnType.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * What a database's type says beyond its {@link ColumnType}.
 *
 * @param size characters, bytes, digits or bits, as the kind has them; 0 for no limit
 * @param scale digits after the point
 * @param spelling for a database of the same make
 */
public record SqlType(
        Kind kind, int size, int scale, @Nullable Spelling spelling) {
    public static final int MICROSECOND_DIGITS = 6;

    public enum Kind {
        PLAIN,
        UNSIGNED,
        /** Text or binary data of at most the size. */
        VARYING,
        /** Text or binary data that is padded to the size. */
        PADDED,
        UUID,
        JSON,
        /** A number that no decimal holds, as text. */
        NUMBER,
        /** A time of day, as text. */
        TIME,
        TIMESTAMP,
        /** A timestamp in steps of 1/300 s, shown to the millisecond. */
        TICKS,
        /** A timestamp in whole minutes. */
        MINUTES,
        /** A timestamp that keeps the offset that it was written with. */
        OFFSET_TIMESTAMP,
        /** A vendor's own type, as its text or bytes. */
        OTHER
    }

    /** @param charset Java's name for it, where a text column cannot hold every character */
    public record Spelling(
            String vendor,
            String declaration,
            @Nullable String collation,
            @Nullable String charset) {}

    public static SqlType of(Kind kind, int size, int scale) {
        return new SqlType(kind, size, scale, null);
    }

    /** The type that holds every value of a column type. */
    public static SqlType holding(ColumnType type) {
        return type.isTimestamp()
                ? of(Kind.TIMESTAMP, 0, MICROSECOND_DIGITS)
                : of(type == Scalar.STRING || type == Scalar.BINARY ? Kind.VARYING : Kind.PLAIN, 0, 0);
    }

    public SqlType spelled(String vendor, String declaration) {
        return spelled(new Spelling(vendor, declaration, null, null));
    }

    public SqlType spelled(@Nullable Spelling newSpelling) {
        return new SqlType(kind, size, scale, newSpelling);
    }

    public boolean isOf(String vendor) {
        return spelling != null && spelling.vendor().equals(vendor);
    }

    public @Nullable String collation() {
        return spelling == null ? null : spelling.collation();
    }

    public @Nullable String charset() {
        return spelling == null ? null : spelling.charset();
    }

    /** Whether the database takes the text or bytes as they are, and does not parse them. */
    public boolean isVerbatim() {
        return kind == Kind.VARYING || kind == Kind.PADDED;
    }

    /** Such values are text in batches, as a timestamp there is an instant to the microsecond. */
    public boolean exceedsTimestamp() {
        return kind == Kind.OFFSET_TIMESTAMP || (kind == Kind.TIMESTAMP && scale > MICROSECOND_DIGITS);
    }
}
