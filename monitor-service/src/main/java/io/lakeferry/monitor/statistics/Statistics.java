package io.lakeferry.monitor.statistics;

import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.type.Column;
import io.lakeferry.server.database.Conditions;
import io.lakeferry.server.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the stored statistics, and removes old ones. */
public final class Statistics {
    public record Counts(long tables, long failed, long stale) {
        public static final Counts NONE = new Counts(0, 0, 0);
    }

    /** @param staleAt absent if the job has no schedule, or is paused */
    public record Standing(TableHealth table, @Nullable Instant staleAt) {}

    private static final int REMOVED_AT_ONCE = 200;
    private static final String PRESENT_TABLES =
            " FROM table_health t JOIN job_statistics j ON j.job = t.job AND t.seen >= j.listed";
    private static final String NAME_HOLDS = "position(? IN folded_name) > 0";

    private final Sql sql;

    public Statistics(Sql sql) {
        this.sql = sql;
    }

    /** Changes take turns, across all replicas. */
    public void lock() {
        sql.number("SELECT id FROM monitor FOR UPDATE");
    }

    public List<JobStatistics> jobs() {
        return sql.list("SELECT document FROM job_statistics ORDER BY job", Sql.document(JobStatistics.class)).stream()
                .filter(job -> job.timing() != null)
                .toList();
    }

    Optional<JobStatistics> job(String name) {
        return sql.first("SELECT document FROM job_statistics WHERE job = ?", Sql.document(JobStatistics.class), name);
    }

    public Optional<RunStatistics> run(String id) {
        return sql.first("SELECT document FROM run_statistics WHERE id = ?", Sql.document(RunStatistics.class), id);
    }

    /**
     * The latest first.
     *
     * @param after the last run of the page before
     */
    public List<RunStatistics> runs(
            @Nullable String job, @Nullable Status status, @Nullable RunStatistics after, int limit) {
        Instant started = after == null ? null : after.event().startedAt();
        Conditions conditions = new Conditions()
                .and("status IS NOT NULL")
                .and("job = ?", job)
                .and("status = ?", status)
                .and("started <= ? AND (started < ? OR id < ?)", started, started, after == null ? null : after.id());
        // H2 takes an order from an index only if it names the index's columns from the first on.
        String leading = job != null ? "job, " : status != null ? "status, " : "";
        return sql.list(
                "SELECT document FROM run_statistics" + conditions.clause() + " ORDER BY " + leading
                        + "started DESC, id DESC LIMIT " + limit,
                Sql.document(RunStatistics.class),
                conditions.values());
    }

    /** In the order of the job. */
    public List<StatusEvent.TableChanged> tables(
            String runId, @Nullable Status status, @Nullable String search, @Nullable Long after, int limit) {
        Conditions conditions = new Conditions()
                .and("run_id = ?", runId)
                .and("status = ?", status)
                .and(NAME_HOLDS, fold(search))
                .and("table_index > ?", after);
        return sql.list(
                "SELECT document FROM table_statistics" + conditions.clause() + " ORDER BY run_id, table_index LIMIT "
                        + limit,
                Sql.document(StatusEvent.TableChanged.class),
                conditions.values());
    }

    Optional<TableHealth> health(String job, String name) {
        return sql.first(
                "SELECT document FROM table_health WHERE job = ? AND name = ?",
                Sql.document(TableHealth.class),
                job,
                name);
    }

    List<TableHealth> healthOfAll(String job) {
        return sql.list("SELECT document FROM table_health WHERE job = ?", Sql.document(TableHealth.class), job);
    }

    /** By job. */
    public Map<String, Counts> counts(Instant now) {
        return sql
                .list(
                        "SELECT t.job, count(*), count(CASE WHEN failed THEN 1 END), count(CASE WHEN stale_at <= ? THEN 1 END)"
                                + PRESENT_TABLES + " GROUP BY t.job",
                        row -> Map.entry(row.getString(1), new Counts(row.getLong(2), row.getLong(3), row.getLong(4))),
                        now)
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The failed ones first, and then the stale ones. */
    public List<Standing> standings(
            @Nullable String job, @Nullable String search, boolean onlyTroubled, Instant now, long offset, int limit) {
        Conditions conditions = new Conditions()
                .and("t.job = ?", job)
                .and(NAME_HOLDS, fold(search))
                .and("(failed OR stale_at <= ?)", onlyTroubled ? now : null);
        return sql.list(
                "SELECT t.document, stale_at" + PRESENT_TABLES + conditions.clause()
                        + " ORDER BY failed DESC, CASE WHEN stale_at <= ? THEN 0 ELSE 1 END, t.job, name LIMIT " + limit
                        + " OFFSET " + offset,
                Statistics::standing,
                Stream.concat(Stream.of(conditions.values()), Stream.of(now)).toArray());
    }

    /** Each once, until it has been copied again. */
    public List<TableHealth> takeNewlyStale(Instant now) {
        List<TableHealth> stale = sql.list(
                "SELECT t.document" + PRESENT_TABLES
                        + " WHERE stale_at <= ? AND alerted IS DISTINCT FROM stale_at ORDER BY t.job, name",
                Sql.document(TableHealth.class),
                now);
        stale.forEach(table -> sql.update(
                "UPDATE table_health SET alerted = stale_at WHERE job = ? AND name = ?", table.job(), table.name()));
        return stale;
    }

    /** A few at a time. How each table stands is kept for as long as its job has it. */
    public void removeBefore(Instant cutoff) {
        for (String id : sql.list(
                "SELECT id FROM run_statistics WHERE started < ? LIMIT " + REMOVED_AT_ONCE,
                row -> row.getString(1),
                cutoff)) {
            sql.update("DELETE FROM table_statistics WHERE run_id = ?", id);
            sql.update("DELETE FROM run_statistics WHERE id = ?", id);
        }
        sql.update(
                "DELETE FROM table_health WHERE seen < ? AND seen < (SELECT listed FROM job_statistics j WHERE j.job = table_health.job)",
                cutoff);
    }

    private static Standing standing(ResultSet row) throws SQLException {
        return new Standing(Json.parse(row.getString(1), TableHealth.class), Sql.instant(row, 2));
    }

    private static @Nullable String fold(@Nullable String search) {
        return search == null ? null : Column.fold(search);
    }
}
