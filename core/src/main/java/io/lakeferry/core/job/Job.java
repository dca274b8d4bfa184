package io.lakeferry.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param tables empty if they come from a list
 * @param parallelTables how many are in progress at once; null for job-service's own setting
 */
public record Job(
        String name,
        Endpoint source,
        Endpoint destination,
        Pools pools,
        List<TableEntry> tables,
        @Nullable TableList tablesFrom,
        @Nullable Integer parallelTables,
        LogSettings log,
        Timing timing) {
    public static final int MAX_TABLES = 5000;

    /** Which workers can reach each side; null for those that are in no pool. */
    public record Pools(@Nullable String source, @Nullable String destination) {
        public static final Pools NONE = new Pools(null, null);
    }

    /** The job for the workers of this process alone, with no tick of its own. */
    public Job local(boolean mayBeContinuous) {
        Timing unscheduled =
                new Timing(mayBeContinuous && timing.continuous(), List.of(), timing.timeout(), timing.retry(), null);
        return new Job(name, source, destination, Pools.NONE, tables, tablesFrom, parallelTables, log, unscheduled);
    }
}
