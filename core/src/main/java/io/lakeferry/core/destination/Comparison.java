package io.lakeferry.core.destination;

import java.util.List;

/** How a destination table differs from its source. */
public record Comparison(long sourceRows, long destinationRows, List<Difference> differences) {
    public enum Kind {
        MISSING,
        CHANGED,
        DOUBLED,
        /** In the destination only. */
        EXTRA
    }

    /**
     * @param fault whether the table's mode rules it out
     * @param examples the keys of the first few rows
     */
    public record Difference(Kind kind, long rows, boolean fault, List<String> examples) {}

    public boolean hasFaults() {
        return differences.stream().anyMatch(Difference::fault);
    }
}
