package io.lakeferry.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.job.state.LogRun;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.Runs;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.protocol.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes a run from its command to its end: lists its tables, and keeps a number of them in progress. */
final class RunFlow {
    private static final Logger LOG = Logger.getLogger(RunFlow.class);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    private final State state;
    private final int parallelTables;

    RunFlow(State state, int parallelTables) {
        this.state = state;
        this.parallelTables = parallelTables;
    }

    void request(byte[] message, JobCatalogue jobs, Secrets secrets) {
        Commands.read(message, jobs, state.outbox()::add).ifPresent(request -> {
            Job job = request.job();
            if (!state.runs().exists(job.name(), request.idempotencyKey())) {
                Run run = new Run(
                        UUID.randomUUID().toString(),
                        job.name(),
                        request.idempotencyKey(),
                        new Run.Side(job.source().place(), secrets.seal(job.source())),
                        new Run.Side(job.destination().place(), secrets.seal(job.destination())));
                run.setRepair(request.repair());
                run.setParallelTables(job.parallelTables());
                run.setLog(new LogRun(job.log(), job.continuous() && request.repair() == null));
                state.runs().add(run, new Runs.Selection(job.tables(), job.tablesFrom(), request.tables()));
                startNext(job.name());
            }
        });
    }

    /** The runs of one job go one after another. */
    private void startNext(String job) {
        if (state.runs().first(job, Status.RUNNING).isEmpty()) {
            state.runs().first(job, Status.WAITING).ifPresent(run -> {
                run.start(Instant.now());
                state.runs().save(run);
                new ListingFlow(state, run).start();
                if (run.pausesFirst()) {
                    state.tasks().postpone(TableKey.ofRun(run.id()), state.clock() + PAUSE_AFTER_FAILURE.toMillis());
                }
            });
        }
    }

    void completed(TaskRow task, Result result) {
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

    void cancel(String runId) {
        Run run = state.runs().get(runId);
        if (run.status().isFinal() || run.isCancelled()) {
            return;
        }
        run.markCancelled();
        state.runs().save(run);
        for (Status status : List.of(Status.WAITING, Status.RUNNING)) {
            state.tables()
                    .withStatus(runId, status, Job.MAX_TABLES)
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
            finish(run, cutShort ? Status.CANCELLED : any(run, Status.FAILED) ? Status.FAILED : Status.SUCCEEDED, null);
        }
    }

    private boolean any(Run run, Status status) {
        return !state.tables().withStatus(run.id(), status, 1).isEmpty();
    }

    private void finish(Run run, Status status, @Nullable Problem problem) {
        if (problem != null) {
            LOG.warnf("Run %s of %s failed: %s", run.id(), run.job(), problem.describe());
        }
        state.tasks().removeAll(TableKey.ofRun(run.id()));
        run.finish(status, problem, Instant.now());
        renewIfContinuous(run);
        state.runs().save(run);
        startNext(run.job());
    }

    /** A first run that achieved nothing is more likely mistyped than unlucky, and is the last. */
    private void renewIfContinuous(Run run) {
        LogRun log = run.log();
        if (log == null
                || !log.isContinuous()
                || run.isCancelled()
                || state.runs().first(run.job(), Status.WAITING).isPresent()) {
            return;
        }
        boolean followed = log.tables(LogRun.Standing.ENDED).size()
                > log.settlement().failed().size();
        if (followed || run.isRenewal() || log.cut() != null) {
            Run next = run.renew(!followed);
            if (!state.runs().exists(run.job(), requireNonNull(run.successorKey()))) {
                state.runs().add(next, state.runs().selection(run.id()));
            }
        }
    }
}
