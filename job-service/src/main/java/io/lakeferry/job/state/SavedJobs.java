package io.lakeferry.job.state;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobText;
import io.lakeferry.core.job.Timing;
import io.lakeferry.core.value.ValueText;
import io.lakeferry.server.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The jobs that can be run, their versions, and their status events. */
public final class SavedJobs {
    /**
     * @param version 0 for a job from job-service's folder, which the API cannot change
     * @param source the name of its connection; absent for such a job
     * @param nextTick when a schedule next starts it
     */
    public record SavedJob(
            String name,
            int version,
            @Nullable String source,
            @Nullable String destination,
            boolean paused,
            @Nullable Instant nextTick,
            Timing timing) {
        public boolean comesFromFile() {
            return version == 0;
        }
    }

    public record Version(int version, String author, Instant saved) {}

    private static final String SELECT =
            "SELECT name, version, source, destination, paused, next_tick, timing FROM job ";

    private final Sql sql;
    private final State state;

    SavedJobs(Sql sql, State state) {
        this.sql = sql;
        this.state = state;
    }

    public List<SavedJob> all() {
        return sql.list(SELECT + "ORDER BY name", SavedJobs::row);
    }

    public Optional<SavedJob> find(String name) {
        return sql.first(SELECT + "WHERE name = ?", SavedJobs::row, name);
    }

    public SavedJob get(String name) {
        return find(name)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.exception(
                        "there is no job named " + ValueText.shown(name), "Check its name, or save it first."));
    }

    public List<SavedJob> using(String connection) {
        return sql.list(
                SELECT + "WHERE source = ? OR destination = ? ORDER BY name", SavedJobs::row, connection, connection);
    }

    public List<SavedJob> due() {
        return sql.list(SELECT + "WHERE next_tick <= ? ORDER BY next_tick", SavedJobs::row, state.now());
    }

    /** With its connections as they are now. */
    public Job definition(String name) {
        SavedJob saved = get(name);
        if (!saved.comesFromFile()) {
            return text(name, saved.version()).toJob(state.connections()::find);
        }
        return sql.first("SELECT from_file FROM job WHERE name = ?", row -> row.getString(1), name)
                .flatMap(encrypted -> state.secrets().decrypt(encrypted, Job.class))
                .orElseThrow(() -> ErrorCode.INVALID_SETTING.exception(
                        "another replica has read the job under another key",
                        "Give every service the same LAKEFERRY_SECRET_KEY."));
    }

    public JobText text(String name, int version) {
        return sql.first(
                        "SELECT yaml FROM job_version WHERE job = ? AND version = ?",
                        row -> new JobText(name + ".yaml", row.getString(1)),
                        name,
                        version)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.exception(
                        "the server has no text of that version of " + name,
                        "A job from job-service's folder has none; for others, see the job's versions."));
    }

    /** The latest first. */
    public List<Version> versions(String name, int limit) {
        return sql.list(
                "SELECT version, author, saved FROM job_version WHERE job = ? ORDER BY version DESC LIMIT ?",
                row -> new Version(row.getInt(1), row.getString(2), requireNonNull(Sql.instant(row, 3))),
                name,
                limit);
    }

    public void addVersion(JobText text, Job job, int version, String author) {
        put(job, version, text.connection("source"), text.connection("destination"), null, true);
        sql.update(
                "INSERT INTO job_version (job, version, author, saved, yaml) VALUES (?, ?, ?, ?, ?)",
                job.name(),
                version,
                author,
                state.now(),
                text.toYaml());
    }

    /** @param scheduled false if only commands are to start it */
    public void putFromFile(Job job, boolean scheduled) {
        put(job, 0, null, null, state.secrets().encrypt(job), scheduled);
    }

    private void put(
            Job job,
            int version,
            @Nullable String source,
            @Nullable String destination,
            @Nullable String fromFile,
            boolean scheduled) {
        Optional<SavedJob> before = find(job.name());
        boolean paused = before.map(SavedJob::paused).orElse(false);
        // A tick that fell due while job-service was away must outlive its start.
        Instant nextTick = !scheduled || paused
                ? null
                : before.filter(saved -> saved.timing().equals(job.timing()))
                        .map(SavedJob::nextTick)
                        .orElse(firstTick(job.timing()));
        sql.save(
                "job",
                List.of("version", "source", "destination", "paused", "next_tick", "timing", "from_file"),
                List.of("name"),
                version,
                source,
                destination,
                paused,
                nextTick,
                Json.toText(job.timing()),
                fromFile,
                job.name());
        announce(job.name(), paused, job.timing());
    }

    private @Nullable Instant firstTick(Timing timing) {
        return timing.continuous() ? state.now() : timing.nextTick(state.now()).orElse(null);
    }

    /** The ticks of a pause are not made up for. */
    public void setPaused(SavedJob job, boolean paused) {
        if (paused != job.paused()) {
            sql.update(
                    "UPDATE job SET paused = ?, next_tick = ? WHERE name = ?",
                    paused,
                    paused ? null : firstTick(job.timing()),
                    job.name());
            announce(job.name(), paused, job.timing());
        }
    }

    public void setNextTick(String name, @Nullable Instant tick) {
        sql.update("UPDATE job SET next_tick = ? WHERE name = ?", tick, name);
    }

    public void remove(String name) {
        sql.update("DELETE FROM job WHERE name = ?", name);
        announce(name, false, null);
    }

    private void announce(String name, boolean paused, @Nullable Timing timing) {
        state.outbox().add(new StatusEvent.JobChanged(StatusEvent.VERSION, name, Instant.now(), paused, timing));
    }

    private static SavedJob row(ResultSet row) throws SQLException {
        return new SavedJob(
                row.getString(1),
                row.getInt(2),
                row.getString(3),
                row.getString(4),
                row.getBoolean(5),
                Sql.instant(row, 6),
                Json.parse(row.getString(7), Timing.class));
    }
}
