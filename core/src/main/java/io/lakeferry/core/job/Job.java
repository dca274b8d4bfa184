package io.lakeferry.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param tables empty if they come from a list
 * @param parallelTables how many are in progress at once; null for job-service's own setting
 * @param continuous whether a run goes on following the log
 */
public record Job(
        String name,
        Endpoint source,
        Endpoint destination,
        List<TableEntry> tables,
        @Nullable TableList tablesFrom,
        @Nullable Integer parallelTables,
        LogSettings log,
        boolean continuous) {
    public static final int MAX_TABLES = 5000;

    public Job once() {
        return new Job(name, source, destination, tables, tablesFrom, parallelTables, log, false);
    }
}
