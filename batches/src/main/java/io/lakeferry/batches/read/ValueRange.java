package io.lakeferry.batches.read;

import io.lakeferry.core.value.JavaValues;
import org.jspecify.annotations.Nullable;

/** What statistics tell of a column's values. A null bound is unknown; text may go on after its upper bound. */
public record ValueRange(@Nullable Object min, @Nullable Object max, boolean mayHaveNull, boolean mayHaveValue) {
    public static final ValueRange ANY = new ValueRange(null, null, true, true);

    public static ValueRange only(@Nullable Object value) {
        return new ValueRange(value, value, value == null, value != null);
    }

    public boolean isBelow(Object value) {
        return max != null
                && JavaValues.compare(max, value) < 0
                && !(max instanceof String prefix && ((String) value).startsWith(prefix));
    }

    public boolean isAbove(Object value) {
        return min != null && JavaValues.compare(min, value) > 0;
    }
}
