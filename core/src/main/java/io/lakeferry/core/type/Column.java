package io.lakeferry.core.type;

import java.util.Locale;

/** A column of a destination table or of a batch bound for one. */
public record Column(String name, ColumnType type, boolean nullable) {
    /** Destinations tell columns apart without regard to letter case. */
    public String foldedName() {
        return name.toLowerCase(Locale.ROOT);
    }
}
