package io.lakeferry.connector.files;

import io.lakeferry.core.source.ReadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Gathers pieces of work, in their order, into splits of about one size. */
final class Splits<T> {
    private static final long MIN_BYTES = 16L << 20;
    private static final long MAX_BYTES = 1L << 30;

    private final long target;
    private final List<List<T>> splits = new ArrayList<>(List.of(new ArrayList<>()));
    private long filled;

    Splits(long totalBytes, int readers) {
        this.target = Math.max(
                totalBytes / (ReadPlan.MAX_SPLITS - 1) + 1,
                Math.max(MIN_BYTES, Math.min(MAX_BYTES, totalBytes / readers + 1)));
    }

    /** The size at which a file is to be cut. */
    long target() {
        return target;
    }

    void add(T piece, long bytes) {
        if (filled >= target && splits.size() < ReadPlan.MAX_SPLITS) {
            splits.add(new ArrayList<>());
            filled = 0;
        }
        splits.get(splits.size() - 1).add(piece);
        filled += bytes;
    }

    /** There is always one, which may be empty. */
    List<String> spell(Function<List<T>, String> spelling) {
        return splits.stream().map(spelling).toList();
    }
}
