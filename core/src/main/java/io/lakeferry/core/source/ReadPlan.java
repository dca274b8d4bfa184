package io.lakeferry.core.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param splits one or more parts, in the connector's own terms, that together hold every row once */
public record ReadPlan(
        TableRead read, List<String> splits, @Nullable Long estimatedRows) {
    public static final int MAX_SPLITS = 1000;
}
