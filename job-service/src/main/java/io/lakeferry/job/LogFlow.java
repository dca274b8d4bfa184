package io.lakeferry.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.plan.LogSettlement;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.LogCut;
import io.lakeferry.core.source.Relation;
import io.lakeferry.job.state.LogRun;
import io.lakeferry.job.state.LogRun.Standing;
import io.lakeferry.job.state.Phase;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.messaging.protocol.Packed;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Drives a run's one reader of the log in rounds: it cuts the log, the tables that have changes apply them as they would
 * a load, and the next cut waits for all of those. Tables that are being loaded join by a new reader, from their position.
 */
final class LogFlow {
    private static final Logger LOG = Logger.getLogger(LogFlow.class);
    /** A continuous run gives way to the next, which takes up new, failed and other tables. */
    private static final Duration RUN_LIFE = Duration.ofMinutes(15);

    private static final Duration RUN_LIFE_WITH_FAILURES = Duration.ofMinutes(2);
    /** How long the position of a table without changes may hold the source's log back. */
    private static final Duration IDLE_PERIOD = Duration.ofMinutes(1);

    private final State state;
    private final Run run;
    private final LogRun log;
    private final TableKey key;

    LogFlow(State state, Run run) {
        this.state = state;
        this.run = run;
        this.log = requireNonNull(run.log());
        this.key = TableKey.ofLog(run.id());
    }

    /** Takes whatever step is due. Returns true once there is none left. */
    boolean advance() {
        if (log.hasTables()
                && log.stage() != LogRun.Stage.SETTLING
                && log.stage() != LogRun.Stage.SETTLED
                && !log.any(Standing.APPLYING)
                && !(log.stage() == LogRun.Stage.READING && log.any(Standing.FOLLOWING))) {
            next();
            state.runs().store(run);
        }
        return !log.hasTables() || log.stage() == LogRun.Stage.SETTLED;
    }

    private void next() {
        if (log.stage() == LogRun.Stage.FINISHING) {
            each(log.tables(Standing.FOLLOWING), TableFlow::caughtUp);
        }
        boolean preparing = log.any(Standing.WAITING, Standing.CHECKING, Standing.LOADING);
        boolean resumes = !log.any(Standing.FOLLOWING) && log.any(Standing.RESUMING) && !log.any(Standing.CHECKING);
        if (resumes || (!preparing && log.any(Standing.RESUMING, Standing.LOADED)) || readsForNoOne()) {
            open();
        } else if (log.any(Standing.FOLLOWING)) {
            cut(preparing);
        } else {
            close();
            if (!preparing && !log.any(Standing.RESUMING, Standing.LOADED)) {
                settle();
            }
        }
    }

    /** The table that the reader went back for has failed. */
    private boolean readsForNoOne() {
        LogCut cut = log.cut();
        return cut != null
                && !cut.reachedEnd()
                && log.any(Standing.FOLLOWING)
                && log.earliest(log.tables(Standing.FOLLOWING)).compareTo(cut.at()) > 0;
    }

    private void open() {
        close();
        Set<Integer> tables = log.tables(Standing.FOLLOWING, Standing.RESUMING, Standing.LOADED);
        log.set(tables, Standing.FOLLOWING);
        List<FollowedTable> followed = tables.stream()
                .map(this::table)
                .map(table -> new FollowedTable(
                        table.index(),
                        ((Relation.Table) table.copy().from()).name(),
                        ((Phase.Following) table.phase()).position().withShape("")))
                .toList();
        state.tasks()
                .add(
                        key,
                        new Task.FollowLog(
                                run.source().endpoint(), log.settings(), Packed.of(followed), log.isContinuous()));
        log.enter(LogRun.Stage.READING);
    }

    private void close() {
        state.tasks().removeAll(key);
        log.setReader(null);
        log.enter(LogRun.Stage.CLOSED);
    }

    /** @param preparing whether a table may be about to take a position that is not known yet */
    private void cut(boolean preparing) {
        LogRun.Reader reader = requireNonNull(log.reader());
        Set<Integer> tables = log.tables(Standing.FOLLOWING);
        boolean acknowledges = !preparing && !log.any(Standing.ENDED) && isOfAllTables();
        state.tasks()
                .add(
                        key,
                        new Task.CutLog(
                                run.source().endpoint(),
                                reader.lease(),
                                tables,
                                acknowledges ? log.earliest(tables) : null),
                        reader.worker());
        log.enter(LogRun.Stage.READING);
    }

    /** Otherwise the positions of the rest are not known, and nothing is acknowledged. */
    private boolean isOfAllTables() {
        return state.runs().selection(run.id()).tables() == null;
    }

    private void settle() {
        if (isOfAllTables()) {
            state.tasks().add(key, new Task.SettleLog(run.source().endpoint(), log.settlement()));
        }
        log.enter(isOfAllTables() ? LogRun.Stage.SETTLING : LogRun.Stage.SETTLED);
    }

    void completed(TaskRow task, Result result) {
        if (result instanceof Result.Following) {
            log.setReader(new LogRun.Reader(task.lease(), requireNonNull(task.worker())));
            cut(true);
        } else if (result instanceof Result.Cut made) {
            state.tasks().remove(task);
            apply(made.cut());
        } else {
            settled(((Result.Settled) result).outcome());
        }
        state.runs().store(run);
    }

    private void apply(LogCut cut) {
        Instant now = Instant.now();
        log.setCut(cut);
        Set<Integer> tables = log.tables(Standing.FOLLOWING);
        boolean last = cut.reachedEnd() && (!log.isContinuous() || givesWay(tables.size(), now));
        if (!last && !(cut.reachedEnd() && log.takeTurnOfIdleTables(now, IDLE_PERIOD))) {
            tables.retainAll(cut.changed());
        }
        log.enter(last ? LogRun.Stage.FINISHING : LogRun.Stage.APPLYING);
        log.set(tables, Standing.APPLYING);
        tables.forEach(index -> new TableFlow(state, run, table(index)).start());
    }

    private boolean givesWay(int following, Instant now) {
        boolean due = run.startedAt()
                        .plus(log.hasFailures() ? RUN_LIFE_WITH_FAILURES : RUN_LIFE)
                        .isBefore(now)
                || state.runs().lastWaiting(run.job()).isPresent();
        return due
                && state.tables().countRunning(run.id()) == following
                && state.tables().withStatus(run.id(), Status.WAITING, 1).isEmpty();
    }

    private void settled(LogSettlement.Outcome outcome) {
        for (int index : outcome.retainedBytes() == null ? Set.<Integer>of() : log.tables(Standing.ENDED)) {
            TableRun table = table(index);
            table.setRetainedBytes(outcome.retainedBytes());
            if (outcome.detached().contains(index)) {
                table.addNote(
                        "it held back more of the source's log than maxRetainedLog allows, and is detached: it needs 'lakeferry reset'");
            }
            state.tables().save(run, table, true);
        }
        state.tasks().removeAll(key);
        log.enter(LogRun.Stage.SETTLED);
    }

    /** What was read and not committed is read again by the next reader. */
    void failed(Problem problem) {
        boolean settling = log.stage() == LogRun.Stage.SETTLING;
        int losses = log.countLoss();
        boolean retries = problem.code().recovery() != ErrorCode.Recovery.NONE && losses < Leases.MAX_ATTEMPTS;
        LOG.warnf(
                "Run %s of %s could not %s the source's log: %s",
                run.id(), run.job(), settling ? "acknowledge" : "read", problem.inOneLine());
        close();
        if (settling && !retries) {
            // The tables are right, and the next run acknowledges more.
            log.enter(LogRun.Stage.SETTLED);
        } else if (retries) {
            log.set(log.tables(Standing.FOLLOWING), Standing.RESUMING);
            each(log.tables(Standing.APPLYING), TableFlow::interrupt);
        } else {
            each(log.tables(Standing.APPLYING), TableFlow::interrupt);
            each(log.tables(Standing.FOLLOWING, Standing.RESUMING), flow -> flow.failed(problem, 1));
        }
        if (retries) {
            advance();
            state.tasks()
                    .postpone(
                            key,
                            state.clock() + Leases.TICK.multipliedBy(losses).toMillis());
        }
        state.runs().store(run);
    }

    private TableRun table(int index) {
        return state.tables().get(new TableKey(run.id(), index));
    }

    /** Linked tables hear of it only once all have taken the step. */
    private void each(Set<Integer> tables, Consumer<TableFlow> step) {
        tables.forEach(index -> step.accept(new TableFlow(state, run, table(index))));
        tables.forEach(index ->
                run.groupOf(index).ifPresent(members -> new GroupFlow(state, run, members).review(table(index), 1)));
    }
}
