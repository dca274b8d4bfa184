package io.lakeferry.core.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param splits one or more parts, in the connector's own terms, that together hold every row once
 * @param fingerprint of all that decides which rows a position stands for
 * @param window null for a full read
 */
public record ReadPlan(
        TableRead read,
        List<String> splits,
        @Nullable Long estimatedRows,
        RowIdentity identity,
        String fingerprint,
        @Nullable Window window) {
    public static final int MAX_SPLITS = 1000;

    public boolean isIdle() {
        return window != null && window.idle();
    }
}
