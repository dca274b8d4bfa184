package io.lakeferry.monitor.statistics;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Timing;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one job.
 *
 * @param timing absent if the job is deleted, or not heard of yet
 * @param listed tables that have not been seen since then have left the job
 * @param lastRun the latest that has succeeded or failed
 * @param runs and {@code totals} count all that have ended, also those past the retention
 */
public record JobStatistics(
        String job,
        Instant changedAt,
        boolean paused,
        @Nullable Timing timing,
        Instant listed,
        @Nullable RunStatistics lastRun,
        Map<Status, Long> runs,
        Totals totals) {
    static JobStatistics unknown(String job) {
        return new JobStatistics(job, Instant.EPOCH, false, null, Instant.EPOCH, null, Map.of(), Totals.NONE);
    }

    JobStatistics with(StatusEvent.JobChanged event) {
        Instant newListed = event.timing() == null ? Collections.max(List.of(listed, event.changedAt())) : listed;
        return event.changedAt().isAfter(changedAt)
                ? new JobStatistics(
                        job, event.changedAt(), event.paused(), event.timing(), newListed, lastRun, runs, totals)
                : new JobStatistics(job, changedAt, paused, timing, newListed, lastRun, runs, totals);
    }

    /** Once for each run, when it is complete. */
    JobStatistics with(RunStatistics ended) {
        StatusEvent.RunChanged run = ended.event();
        Comparator<RunStatistics> order = Comparator.<RunStatistics, Instant>comparing(
                        other -> other.event().startedAt())
                .thenComparing(RunStatistics::id);
        Map<Status, Long> counts = new TreeMap<>(runs);
        counts.merge(run.status(), 1L, Long::sum);
        return new JobStatistics(
                job,
                changedAt,
                paused,
                timing,
                run.partial() || run.tableCount() == 0 ? listed : Collections.max(List.of(listed, run.startedAt())),
                run.status() != Status.CANCELLED && (lastRun == null || order.compare(ended, lastRun) > 0)
                        ? ended
                        : lastRun,
                counts,
                totals.replacing(Totals.NONE, ended.totals()));
    }

    @Nullable
    Instant staleAt(TableHealth table) {
        return timing == null || paused
                ? null
                : timing.staleAt(requireNonNullElse(table.freshAt(), table.firstSeen()))
                        .orElse(null);
    }
}
