package io.lakeferry.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.messaging.protocol.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes a run from its start to its end: lists its tables, and keeps a number of them in progress. */
final class RunFlow {
    private static final Logger LOG = Logger.getLogger(RunFlow.class);

    private final State state;
    private final int parallelTables;

    private final RunQueue queue;

    RunFlow(State state, JobSettings settings) {
        this.state = state;
        this.parallelTables = settings.parallelTables();
        this.queue = new RunQueue(state, settings);
    }

    RunQueue queue() {
        return queue;
    }

    /** Takes the steps that only time brings about. */
    void onTick() {
        for (Run run : state.runs().overdue(state.now())) {
            run.markTimedOut();
            cancel(run);
        }
        new Scheduler(state, queue).fire();
        queue.startWaiting();
        state.tasks().removeExpiredProbes(state.now());
    }

    void completed(TaskRow task, Result result) {
        if (task.table().isProbe()) {
            return;
        }
        Run run = state.runs().get(task.table().runId());
        if (task.table().isLog()) {
            new LogFlow(state, run).completed(task, result);
            advance(run);
        } else if (result instanceof Result.GroupCommitted committed) {
            new GroupFlow(state, run, run.groupOf(task.table().index()).orElseThrow()).committed(committed.outcomes());
            advance(run);
        } else if (!task.table().isRun()) {
            onTable(run, task, flow -> flow.completed(result));
        } else if (run.tableCount() > 0) {
            new SurveyFlow(state, run).completed(result);
            startTablesOnceSurveyed(run);
        } else {
            list(run, result);
        }
    }

    private void list(Run run, Result result) {
        Optional<List<TableCopy>> copies;
        try {
            copies = new ListingFlow(state, run).completed(result);
        } catch (LakeferryException e) {
            finish(run, Status.FAILED, e.problem());
            return;
        }
        copies.ifPresent(found -> addTables(run, found));
    }

    private int parallelTables(Run run) {
        return requireNonNullElse(run.parallelTables(), parallelTables);
    }

    private void addTables(Run run, List<TableCopy> copies) {
        for (int index = 0; index < copies.size(); index++) {
            state.tables().add(run, new TableRun(index, copies.get(index)));
            if (copies.get(index).settings().followsLog()) {
                requireNonNull(run.log()).add(index);
            }
        }
        run.setTableCount(copies.size());
        state.runs().save(run);
        new SurveyFlow(state, run).start(copies, parallelTables(run));
        startTablesOnceSurveyed(run);
    }

    private void startTablesOnceSurveyed(Run run) {
        if (!state.tasks().anyOpen(TableKey.ofRun(run.id()))) {
            advance(run);
        }
    }

    void failed(TaskRow task, Problem problem) {
        if (task.table().isProbe()) {
            state.tasks().complete(task, new Result.Failed(problem));
            return;
        }
        Run run = state.runs().get(task.table().runId());
        if (task.table().isLog()) {
            new LogFlow(state, run).failed(problem);
            advance(run);
        } else if (task.table().isRun() && run.tableCount() > 0) {
            state.tasks().complete(task, new Result.Done());
            startTablesOnceSurveyed(run);
        } else if (task.table().isRun()) {
            TableList list = state.runs().selection(run.id()).tablesFrom();
            String side = (task.kind() == TaskRow.Kind.LOAD ? run.destination() : run.source()).place();
            finish(
                    run,
                    Status.FAILED,
                    list != null && problem.place().startsWith(list.place()) ? problem : problem.at(side));
        } else {
            onTable(run, task, flow -> flow.failed(problem, task.lease().attempt()));
        }
    }

    void progress(TableKey table) {
        new TableFlow(state, state.runs().get(table.runId()), state.tables().get(table)).progress();
    }

    private void onTable(Run run, TaskRow task, Consumer<TableFlow> step) {
        TableRun table = state.tables().get(task.table());
        step.accept(new TableFlow(state, run, table));
        Optional<List<Integer>> group = run.groupOf(table.index());
        group.ifPresent(members ->
                new GroupFlow(state, run, members).review(table, task.lease().attempt()));
        if (table.status() != Status.RUNNING
                || group.isPresent()
                || table.copy().settings().followsLog()) {
            advance(run);
        }
    }

    void cancel(Run run) {
        if (run.status().isFinal() || run.isCancelled()) {
            return;
        }
        run.markCancelled();
        state.runs().save(run);
        for (Status status : List.of(Status.WAITING, Status.RUNNING)) {
            state.tables()
                    .withStatus(run.id(), status, Job.MAX_TABLES)
                    .forEach(table -> new TableFlow(state, run, table).cancel());
        }
        advance(run);
    }

    private void advance(Run run) {

        List<TableRun> next = state.tables()
                .withStatus(
                        run.id(),
                        Status.WAITING,
                        Math.max(0, parallelTables(run) - state.tasks().countBusyTables(run.id())));
        next.forEach(table -> new TableFlow(state, run, table).start());
        boolean logSettled = run.log() == null || new LogFlow(state, run).advance();
        if (logSettled && next.isEmpty() && state.tables().countRunning(run.id()) == 0) {
            boolean cutShort = run.isCancelled() && (run.tableCount() == 0 || any(run, Status.CANCELLED));
            if (cutShort && run.hasTimedOut()) {
                finish(
                        run,
                        Status.FAILED,
                        ErrorCode.TIMED_OUT.problem(
                                "the run took longer than the job's timeout",
                                "Raise 'timeout', or look for locks and slow queries."));
            } else {
                finish(
                        run,
                        cutShort ? Status.CANCELLED : any(run, Status.FAILED) ? Status.FAILED : Status.SUCCEEDED,
                        null);
            }
        }
    }

    private boolean any(Run run, Status status) {
        return !state.tables().withStatus(run.id(), status, 1).isEmpty();
    }

    private void finish(Run run, Status status, @Nullable Problem problem) {
        if (problem != null) {
            LOG.warnf("Run %s of %s failed: %s", run.id(), run.job(), problem.inOneLine());
        }
        state.tasks().removeAll(TableKey.ofRun(run.id()));
        run.finish(status, problem, state.now());
        queue.followUp(run);
        state.runs().finish(run);
        queue.startWaiting();
    }
}
