package io.lakeferry.job.state;

import java.time.Duration;

/** The state database within one transaction. */
public final class State {
    private final Sql sql;
    private final Outbox outbox;
    private long clock;

    State(Sql sql) {
        this.sql = sql;
        this.outbox = new Outbox(sql);
        this.clock = sql.number("SELECT clock FROM coordinator FOR UPDATE");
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

    public Runs runs() {
        return new Runs(sql, outbox);
    }

    public Tables tables() {
        return new Tables(sql, outbox);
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
