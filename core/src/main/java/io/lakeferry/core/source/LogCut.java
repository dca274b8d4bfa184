package io.lakeferry.core.source;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The end of one round of a log's reading, between two transactions.
 *
 * @param asOf a moment up to which all that was committed is before the cut
 * @param reachedEnd whether the cut is at the end that the log had when that was last asked for
 * @param changed the tables that must be committed before the next cut
 */
public record LogCut(
        String at,
        Instant asOf,
        boolean reachedEnd,
        Set<Integer> changed,
        @Nullable Long retainedBytes) {}
