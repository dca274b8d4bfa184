package io.lakeferry.core.destination;

import java.util.List;

/** A load whose splits are all staged. */
public record StagedLoad(Load load, List<StagedSplit> splits) {
    public long rows() {
        return splits.stream().mapToLong(StagedSplit::rows).sum();
    }
}
