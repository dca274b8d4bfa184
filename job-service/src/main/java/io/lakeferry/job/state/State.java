package io.lakeferry.job.state;

import io.lakeferry.messaging.Secrets;
import io.lakeferry.server.database.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** job-service's part of the state database, within one transaction. */
public final class State {
    private final Sql sql;
    private final Secrets secrets;
    private final Outbox outbox;
    private final Instant now;
    private long clock;

    private State(Sql sql, Secrets secrets, Clock time, String lock) {
        this.sql = sql;
        this.secrets = secrets;
        this.outbox = new Outbox(sql);
        this.clock = sql.number("SELECT clock FROM coordinator" + lock);
        this.now = time.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Such transactions run one at a time, across all replicas. */
    public static State forChange(Sql sql, Secrets secrets, Clock time) {
        return new State(sql, secrets, time, " FOR UPDATE");
    }

    public static State forReading(Sql sql, Secrets secrets, Clock time) {
        return new State(sql, secrets, time, "");
    }

    public Instant now() {
        return now;
    }

    /** Milliseconds that pass only while job-service is caught up. */
    public long clock() {
        return clock;
    }

    /** Adds the time since the last tick, up to a limit. A tick that is read again adds nothing. */
    public void advanceClock(long tickTime, Duration limit) {
        long elapsed = tickTime - sql.number("SELECT last_tick FROM coordinator");
        clock += Math.max(0, Math.min(elapsed, limit.toMillis()));
        sql.update("UPDATE coordinator SET clock = ?, last_tick = ?", clock, tickTime);
    }

    public Secrets secrets() {
        return secrets;
    }

    public SavedJobs jobs() {
        return new SavedJobs(sql, this);
    }

    public SavedConnections connections() {
        return new SavedConnections(sql, secrets);
    }

    public Runs runs() {
        return new Runs(sql, outbox);
    }

    public Tables tables() {
        return new Tables(sql, outbox, secrets);
    }

    public Tasks tasks() {
        return new Tasks(sql, outbox);
    }

    public Workers workers() {
        return new Workers(sql);
    }

    public Outbox outbox() {
        return outbox;
    }
}
