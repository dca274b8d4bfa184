package io.lakeferry.job.state;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.value.ValueText;
import io.lakeferry.server.database.Conditions;
import io.lakeferry.server.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stored runs, the commands that they answer, and their status events. */
public final class Runs {
    /** @param tables the {@code to} names that the commands asked for, or null for all */
    public record Selection(
            List<TableEntry> entries,
            @Nullable TableList tablesFrom,
            @Nullable List<String> tables) {}

    /** @param arrival the order in which runs were asked for */
    public record Numbered(long arrival, Run run) {}

    private static final int REMOVED_AT_ONCE = 50;

    private final Sql sql;
    private final Outbox outbox;

    Runs(Sql sql, Outbox outbox) {
        this.sql = sql;
        this.outbox = outbox;
    }

    public void add(Run run, RunRequest request) {
        outbox.add(run.nextEvent());
        sql.update(
                "INSERT INTO run (id, job, idempotency_key, status, due, continuous, document, selection) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                run.id(),
                run.job(),
                request.key(),
                run.status(),
                run.due(),
                run.isContinuous(),
                Json.toText(run),
                Json.toText(selectionOf(request, request.tables())));
        addKey(run, request);
    }

    /** Stores a waiting run that has taken on a further command. */
    public void join(Run run, RunRequest request) {
        List<String> before = selection(run.id()).tables();
        List<String> both = before == null || request.tables() == null
                ? null
                : Stream.concat(before.stream(), request.tables().stream())
                        .distinct()
                        .toList();
        sql.update("UPDATE run SET selection = ? WHERE id = ?", Json.toText(selectionOf(request, both)), run.id());
        addKey(run, request);
        save(run);
    }

    private static Selection selectionOf(RunRequest request, @Nullable List<String> tables) {
        return new Selection(request.job().tables(), request.job().tablesFrom(), tables);
    }

    private void addKey(Run run, RunRequest request) {
        sql.update(
                "INSERT INTO run_key (job, idempotency_key, run_id, table_names) VALUES (?, ?, ?, ?)",
                run.job(),
                request.key(),
                run.id(),
                request.tables() == null ? null : Json.toText(request.tables()));
    }

    public void save(Run run) {
        outbox.add(run.nextEvent());
        store(run);
    }

    /** For a change that no event shows. */
    public void store(Run run) {
        sql.update(
                "UPDATE run SET status = ?, due = ?, continuous = ?, document = ? WHERE id = ?",
                run.status(),
                run.due(),
                run.isContinuous(),
                Json.toText(run),
                run.id());
    }

    /** Drops the run's copy of the job, which can be large. */
    public void finish(Run run) {
        save(run);
        sql.update(
                "UPDATE run SET ended = ?, selection = ? WHERE id = ?",
                run.startedAt().plusMillis(run.durationMs()),
                Json.toText(new Selection(
                        List.of(), null, run.isPartial() ? selection(run.id()).tables() : null)),
                run.id());
    }

    /** The id of the run that has taken on a command. */
    public Optional<String> answering(String job, String key) {
        return sql.first(
                "SELECT run_id FROM run_key WHERE job = ? AND idempotency_key = ?", row -> row.getString(1), job, key);
    }

    /** Those that a command named; null for all. */
    public @Nullable List<String> tablesOf(String job, String key) {
        return sql.first(
                        "SELECT table_names FROM run_key WHERE job = ? AND idempotency_key = ? AND table_names IS NOT NULL",
                        Sql.document(String[].class),
                        job,
                        key)
                .map(List::of)
                .orElse(null);
    }

    public Run get(String id) {
        return sql.first("SELECT document FROM run WHERE id = ?", Sql.document(Run.class), id)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.exception(
                        "there is no run " + ValueText.shown(id), "Check its id; runs are kept for a limited time."));
    }

    public Selection selection(String id) {
        return sql.first("SELECT selection FROM run WHERE id = ?", Sql.document(Selection.class), id)
                .orElseThrow();
    }

    /** Those of a job that wait or are running, oldest first. */
    public List<Run> open(String job) {
        return Stream.of(Status.RUNNING, Status.WAITING)
                .flatMap(status -> sql
                        .list(
                                "SELECT document FROM run WHERE job = ? AND status = ? ORDER BY job, status, arrival",
                                Sql.document(Run.class),
                                job,
                                status)
                        .stream())
                .toList();
    }

    public Optional<Run> lastWaiting(String job) {
        return sql.first(
                "SELECT document FROM run WHERE job = ? AND status = ? ORDER BY arrival DESC LIMIT 1",
                Sql.document(Run.class),
                job,
                Status.WAITING);
    }

    /**
     * The oldest waiting run that is due, and whose job has none running.
     *
     * @param limit how many may be running, continuous ones aside
     */
    public Optional<Run> nextToStart(Instant now, int limit) {
        boolean hasRoom =
                sql.number("SELECT count(*) FROM run WHERE status = ? AND NOT continuous", Status.RUNNING) < limit;
        return sql.first("""
                SELECT document FROM run waiting WHERE status = 'WAITING' AND (due IS NULL OR due <= ?) AND (continuous OR ?)
                AND NOT EXISTS (SELECT 1 FROM run WHERE job = waiting.job AND status = 'RUNNING') ORDER BY arrival + 0 LIMIT 1""", Sql.document(Run.class), now, hasRoom);
    }

    public List<Run> overdue(Instant now) {
        return sql.list(
                "SELECT document FROM run WHERE status = ? AND due <= ?", Sql.document(Run.class), Status.RUNNING, now);
    }

    /** The latest first. */
    public List<Numbered> history(@Nullable String job, @Nullable Status status, @Nullable Long before, int limit) {
        Conditions conditions =
                new Conditions().and("job = ?", job).and("status = ?", status).and("arrival < ?", before);
        // H2 takes an order from an index only if it names the index's columns from the first on.
        String leading = job != null ? "job, " : status != null ? "status, " : "";
        return sql.list(
                "SELECT arrival, document FROM run" + conditions.clause() + " ORDER BY " + leading
                        + "arrival DESC LIMIT " + limit,
                row -> new Numbered(row.getLong(1), Json.parse(row.getString(2), Run.class)),
                conditions.values());
    }

    /** A few at a time, as the coordinator waits meanwhile. */
    public void removeEndedBefore(Instant cutoff) {
        for (String id : sql.list(
                "SELECT id FROM run WHERE ended < ? ORDER BY ended LIMIT " + REMOVED_AT_ONCE,
                row -> row.getString(1),
                cutoff)) {
            sql.update("DELETE FROM run_table WHERE run_id = ?", id);
            sql.update("DELETE FROM run_key WHERE run_id = ?", id);
            sql.update("DELETE FROM run WHERE id = ?", id);
        }
    }
}
