package io.lakeferry.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TablePlanner;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.source.LogCut;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.job.state.LogRun;
import io.lakeferry.job.state.Phase;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.messaging.protocol.InReader;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.SplitTarget;
import io.lakeferry.messaging.protocol.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes one table through its phases: inspect the destination, plan, read and stage the splits, commit. A table that follows the log does so in each round. */
final class TableFlow {
    private static final Logger LOG = Logger.getLogger(TableFlow.class);
    private static final int MAX_RESTARTS = 3;
    private static final int MAX_LOADS = MAX_RESTARTS + 2;

    private final State state;
    private final Run run;
    private final TableRun table;
    private final TableCopy copy;
    private final TableKey key;
    /** Null unless the table follows the log. */
    private final @Nullable LogRun log;

    TableFlow(State state, Run run, TableRun table) {
        this.state = state;
        this.run = run;
        this.table = table;
        this.copy = table.copy();
        this.key = new TableKey(run.id(), table.index());
        this.log = copy.settings().followsLog() ? run.log() : null;
    }

    void start() {
        state.tasks().add(key, new Task.InspectTable(run.destination().endpoint(), copy.to(), copy.settings()));
        enter(new Phase.Inspecting());
    }

    void completed(Result result) {
        Phase phase = table.phase();
        try {
            if (result instanceof Result.Inspected inspected) {
                plan(inspected.state());
            } else if (result instanceof Result.Planned planned) {
                read(planned.plan(), ((Phase.Planning) phase).found());
            } else if (phase instanceof Phase.Reading reading) {
                commitIfStaged(reading.load());
            } else if (result instanceof Result.Committed committed) {
                committed(committed.outcome(), ((Phase.Committing) phase).load());
            } else {
                end(((Phase.Aborting) phase).outcome());
            }
        } catch (LakeferryException e) {
            failed(e.problem(), 1);
        }
    }

    private TablePlanner planner(TableState found) {
        return new TablePlanner(run.job(), copy, found, run.repair(), log == null ? null : log.settings());
    }

    /** The reader that holds the table's changes, during a round. */
    private LogRun.@Nullable Reader reader() {
        return log != null && log.standing(table.index()) == LogRun.Standing.APPLYING ? log.reader() : null;
    }

    private void addTask(LogRun.@Nullable Reader reader, Function<@Nullable InReader, Task> task) {
        state.tasks()
                .add(
                        key,
                        task.apply(reader == null ? null : new InReader(reader.lease(), table.index())),
                        reader == null ? null : reader.worker());
    }

    private void plan(TableState found) {
        table.reach(found.bookmark());
        if (log != null) {
            LogPosition position = found.bookmark() == null || !run.job().equals(found.owner())
                    ? null
                    : found.bookmark().log();
            log.setPosition(table.index(), position);
            if (position != null && table.position() == null) {
                table.setPosition(position, Duration.between(position.time(), Instant.now()), null);
            }
        }
        ReadRequest request = planner(found).request();
        addTask(
                reader(),
                from -> new Task.PlanTable(
                        run.source().endpoint(),
                        request.relation(),
                        request.settings(),
                        request.start(),
                        state.workers().readers(run.source().endpoint().pool()),
                        from));
        enter(new Phase.Planning(found));
    }

    private void read(ReadPlan plan, TableState found) {
        if (plan.isIdle()) {
            idle(requireNonNull(plan.window()).notes());
            return;
        }
        TablePlanner.Planned planned = planner(found).load(run.id(), plan, Instant.now());
        if (plan.log() instanceof LogPlan.Resuming) {
            end(Status.RUNNING);
            return;
        }
        if (plan.log() instanceof LogPlan.Loading && table.countLoad() > MAX_LOADS) {
            throw ErrorCode.POSITION_INVALID.exception(
                    "the table keeps changing in ways that its log does not show: " + String.join("; ", plan.notes()),
                    "Stop those changes, or use another read mode.");
        }
        table.setPlan(plan.estimatedRows(), planned.notes());
        table.setFilesRead(plan.fileCount());
        Load load = planned.load();
        for (int split = 0; split < plan.splits().size(); split++) {
            SplitTarget target = new SplitTarget(run.destination().endpoint(), load, split);
            String part = plan.splits().get(split);
            addTask(
                    load.changes() == null ? null : reader(),
                    from -> new Task.ReadSplit(
                            run.source().endpoint(), plan.read(), part, found.batchBytes(), target, from));
        }

        enter(new Phase.Reading(load, plan.splits().size()));
    }

    /** The source has nothing new. */
    void idle(List<String> notes) {
        table.setPlan(null, notes);
        end(Status.SUCCEEDED);
    }

    private void commitIfStaged(Load load) {
        if (state.tasks().anyOpen(key)) {
            return;
        }
        List<Result.SplitCopied> copied = state.tasks().results(key, Result.SplitCopied.class);
        if (copied.size() != ((Phase.Reading) table.phase()).splits()) {
            throw Problem.of(new IllegalStateException("a split is missing")).exception();
        }
        List<StagedSplit> staged =
                copied.stream().map(Result.SplitCopied::staged).toList();
        table.setRowsRead(
                copied.stream().mapToLong(Result.SplitCopied::rowsRead).sum());
        StagedSplit.requireSameRows(
                table.rowsRead(), staged.stream().mapToLong(StagedSplit::rows).sum());
        // This also lets go of the source's snapshot.
        state.tasks().removeAll(key);
        if (run.groupOf(table.index()).isPresent()) {
            enter(new Phase.Staged(load, staged));
            return;
        }
        state.tasks().add(key, new Task.CommitLoad(run.destination().endpoint(), load, staged));
        enter(new Phase.Committing(load));
    }

    /** Its group's commit has been asked for. */
    void awaitCommit() {
        enter(new Phase.Committing(((Phase.Staged) table.phase()).load()));
    }

    private void committed(Outcome outcome, Load load) {
        StagedSplit.requireSameRows(table.rowsRead(), outcome.rowsTaken());
        if (copy.settings().watermark() != null) {
            table.setRowsRead(table.rowsRead() - outcome.unchanged());
        }
        table.setWritten(outcome);
        table.reach(load.bookmark());
        Status next = log != null && goesOn(log, load) ? Status.RUNNING : Status.SUCCEEDED;
        if (outcome.committed()) {
            end(next);
        } else {
            stop(next);
        }
    }

    /** Notes the new position, and tells whether the table has more to take from the log in this run. */
    private boolean goesOn(LogRun followed, Load load) {
        LogPosition position = requireNonNull(load.bookmark().log());
        ChangeSet changes = load.changes();
        LogCut cut = changes == null ? null : followed.cut();
        table.endRound(changes == null ? table.rowsRead() : changes.count());
        table.setPosition(
                position,
                Duration.between(cut == null ? position.time() : cut.asOf(), Instant.now()),
                cut == null ? null : cut.retainedBytes());
        followed.setPosition(table.index(), position);
        return changes != null || followed.isContinuous() || position.overlaps();
    }

    /** The table has all that the log held when the run started. */
    void caughtUp() {
        end(Status.SUCCEEDED);
    }

    /** The log's reader has gone, with the round's changes. */
    void interrupt() {
        if (!isBeyondRecall()) {
            table.setRowsRead(0);
            stop(Status.RUNNING);
        }
    }

    private boolean isBeyondRecall() {
        return table.phase() instanceof Phase.Committing || table.phase() instanceof Phase.Aborting;
    }

    void progress() {
        table.setRowsRead(state.tasks().rowsRead(key));
        table.enter(table.phase(), Instant.now());
        state.tables().save(run, table, true);
    }

    /** @param attempt the one that failed last */
    void failed(Problem problem, int attempt) {
        Phase phase = table.phase();
        if (phase instanceof Phase.Aborting aborting && problem.code() != ErrorCode.LINKED_TABLE_FAILED) {
            LOG.warn("Staged rows stay until the next commit: "
                    + problem.at(copy.problemPlace()).inOneLine());
            end(aborting.outcome());
        } else if (problem.code().recovery() == ErrorCode.Recovery.RESTART_TABLE && table.restarts() < MAX_RESTARTS) {
            LOG.info("Starting over: " + problem.at(copy.problemPlace()).inOneLine());
            table.restart();
            stop(Status.WAITING);
        } else {
            table.setError(problem.at(copy.problemPlace()));
            LOG.warnf(
                    "Run %s of %s: %s",
                    run.id(), run.job(), problem.at(copy.problemPlace()).inOneLine());
            // An earlier attempt at the commit may still be running somewhere, and would need its files.
            if (phase instanceof Phase.Committing && attempt > 1) {
                table.markInDoubt();
                end(Status.FAILED);
            } else {
                stop(Status.FAILED);
            }
        }
    }

    void cancel() {
        if (!isBeyondRecall()) {
            stop(Status.CANCELLED);
        }
    }

    private void stop(Status outcome) {
        if (table.phase() instanceof Phase.WithLoad staging) {
            state.tasks().removeAll(key);
            state.tasks().add(key, new Task.AbortLoad(run.destination().endpoint(), staging.load()));
            enter(new Phase.Aborting(outcome));
        } else {
            end(outcome);
        }
    }

    /** @param outcome {@code WAITING} to start over, or {@code RUNNING} to wait for the log */
    private void end(Status outcome) {
        state.tasks().removeAll(key);
        Status status = !outcome.isFinal() && run.isCancelled() ? Status.CANCELLED : outcome;
        enter(
                status == Status.RUNNING
                        ? new Phase.Following(requireNonNull(table.position()))
                        : new Phase.Resting(status));
    }

    private void enter(Phase phase) {
        Status before = table.status();
        table.enter(phase, Instant.now());
        state.tables().save(run, table, table.status() != before || phase instanceof Phase.Following);
        if (log != null) {
            log.track(table);
            state.runs().store(run);
        }
    }
}
