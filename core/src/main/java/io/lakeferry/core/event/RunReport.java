package io.lakeferry.core.event;

import io.lakeferry.core.error.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param nextRunId the run that retries this one, or that takes over from a continuous one
 * @param retriedWhole whether the next run tries all that failed in this one again
 * @param error what stopped the run as a whole; a table's own failure is with that table
 */
public record RunReport(
        String id,
        String job,
        Status status,
        Instant startedAt,
        long durationMs,
        @Nullable String nextRunId,
        boolean retriedWhole,
        @Nullable Problem error,
        List<TableReport> tables) {}
