package io.lakeferry.core.event;

import org.jspecify.annotations.Nullable;

/**
 * Where a table stands in its source's log.
 *
 * @param lagMs how old the table's view of the source was when it was last committed
 * @param retainedBytes of log that the source keeps for the job; null where it keeps it by rules of its own
 */
public record LogReport(
        String position, long lagMs, @Nullable Long retainedBytes) {}
