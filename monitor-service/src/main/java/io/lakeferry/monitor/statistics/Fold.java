package io.lakeferry.monitor.statistics;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.type.Column;
import io.lakeferry.server.database.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Folds status events into the stored statistics. The result is the same in whatever order, and however often, they come. */
public final class Fold {
    /** @param before the job, without this run */
    public record Completion(RunStatistics run, JobStatistics before) {}

    private final Sql sql;
    private final Statistics statistics;
    private final Instant cutoff;
    private final Map<String, RunStatistics> runs = new LinkedHashMap<>();
    private final Map<String, JobStatistics> jobs = new HashMap<>();
    private final Set<String> changedJobs = new HashSet<>();
    private final List<Completion> completions = new ArrayList<>();

    private Fold(Sql sql, Instant cutoff) {
        this.sql = sql;
        this.statistics = new Statistics(sql);
        this.cutoff = cutoff;
    }

    /**
     * Returns the runs that these events complete.
     *
     * @param cutoff runs that began before it may have been removed, and must not be counted again
     */
    public static List<Completion> apply(Sql sql, List<StatusEvent> events, Instant cutoff) {
        Fold fold = new Fold(sql, cutoff);
        fold.statistics.lock();
        events.forEach(fold::accept);
        fold.save();
        return fold.completions;
    }

    private void accept(StatusEvent event) {
        if (event instanceof StatusEvent.RunChanged run) {
            if (!run.startedAt().isBefore(cutoff)
                    || runs.containsKey(run.runId())
                    || statistics.run(run.runId()).isPresent()) {
                update(run.runId(), run.job(), known -> known.with(run));
            }
        } else if (event instanceof StatusEvent.TableChanged table) {
            acceptTable(table);
            TableHealth.of(table)
                    .ifPresent(news -> saveHealth(statistics
                            .health(news.job(), news.name())
                            .map(news::merge)
                            .orElse(news)));
        } else if (event instanceof StatusEvent.JobChanged changed) {
            JobStatistics before = job(changed.job());
            JobStatistics after = before.with(changed);
            put(after);
            if (before.paused() != after.paused() || !Objects.equals(before.timing(), after.timing())) {
                statistics.healthOfAll(changed.job()).forEach(this::saveHealth);
            }
        }
    }

    private void acceptTable(StatusEvent.TableChanged event) {
        Optional<StatusEvent.TableChanged> known = sql.first(
                "SELECT document FROM table_statistics WHERE run_id = ? AND table_index = ?",
                Sql.document(StatusEvent.TableChanged.class),
                event.runId(),
                event.index());
        if (known.isEmpty() || known.get().revision() < event.revision()) {
            sql.save(
                    "table_statistics",
                    List.of("folded_name", "status", "document"),
                    List.of("run_id", "table_index"),
                    Column.fold(event.table().name()),
                    event.table().status(),
                    Json.toText(event),
                    event.runId(),
                    event.index());
            Totals earlier = known.map(stored -> Totals.of(stored.table())).orElse(Totals.NONE);
            update(
                    event.runId(),
                    event.job(),
                    run -> run.with(run.totals().replacing(earlier, Totals.of(event.table()))));
        }
    }

    private void update(String runId, String job, UnaryOperator<RunStatistics> change) {
        RunStatistics before = runs.computeIfAbsent(
                runId, id -> statistics.run(id).orElse(new RunStatistics(id, job, null, Totals.NONE)));
        RunStatistics after = change.apply(before);
        runs.put(runId, after);
        if (!before.hasAllEvents() && after.hasAllEvents()) {
            completions.add(new Completion(after, job(job)));
            put(job(job).with(after));
        }
    }

    private JobStatistics job(String name) {
        return jobs.computeIfAbsent(name, absent -> statistics.job(name).orElse(JobStatistics.unknown(name)));
    }

    private void put(JobStatistics job) {
        jobs.put(job.job(), job);
        changedJobs.add(job.job());
    }

    private void saveHealth(TableHealth table) {
        sql.save(
                "table_health",
                List.of("folded_name", "seen", "failed", "stale_at", "document"),
                List.of("job", "name"),
                Column.fold(table.name()),
                table.seen(),
                table.hasFailed(),
                job(table.job()).staleAt(table),
                Json.toText(table),
                table.job(),
                table.name());
    }

    private void save() {
        for (RunStatistics run : runs.values()) {
            StatusEvent.RunChanged event = run.run();
            sql.save(
                    "run_statistics",
                    List.of("job", "status", "started", "document"),
                    List.of("id"),
                    run.job(),
                    event == null ? null : event.status(),
                    event == null ? Instant.now() : event.startedAt(),
                    Json.toText(run),
                    run.id());
        }
        changedJobs.stream()
                .map(this::job)
                .forEach(job -> sql.save(
                        "job_statistics",
                        List.of("listed", "document"),
                        List.of("job"),
                        job.listed(),
                        Json.toText(job),
                        job.job()));
    }
}
