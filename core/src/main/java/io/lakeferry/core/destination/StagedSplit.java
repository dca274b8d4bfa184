package io.lakeferry.core.destination;

import io.lakeferry.core.error.ErrorCode;

public record StagedSplit(int split, int attempt, int batches, long rows, long bytes) {
    /** The check at each hand-over, from the source's count to the commit. */
    public static void requireSameRows(long expected, long found) {
        if (expected != found) {
            throw ErrorCode.ROW_COUNT_MISMATCH.exception(
                    expected + " rows were read, but " + found + " arrived",
                    "This is a fault in Lakeferry; please report it.");
        }
    }
}
