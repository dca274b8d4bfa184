package io.lakeferry.core.source;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a log. Values are as a {@link ChangeLog.Decoder} takes them, or null for NULL.
 *
 * @param columns the table's at that time, which name the values
 * @param before at least the old key, if the row is deleted or the key may have changed
 */
@SuppressWarnings("ArrayRecordComponent")
public record Change(Kind kind, List<String> columns, byte @Nullable [][] before, byte @Nullable [][] after) {
    /** Stands, by its identity, for a value that an update left as it was, and that the log leaves out. */
    @SuppressWarnings("MutablePublicArray")
    public static final byte[] UNCHANGED = new byte[0];

    /** Stands, by its identity, for a value that the connector could not take from the log exactly. */
    @SuppressWarnings("MutablePublicArray")
    public static final byte[] UNREADABLE = new byte[0];

    public static final Change TRUNCATION = new Change(Kind.TRUNCATE, List.of(), null, null);

    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
