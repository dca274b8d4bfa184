package io.lakeferry.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.Timing;
import io.lakeferry.job.state.LogRun;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.RunRequest;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableRun;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run that is to follow one that has ended: a retry, a rerun of what failed, or the next of a continuous job. */
record Successors(State state, Run run, SavedJobs.SavedJob saved) {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    /** A first run that achieved nothing is more likely mistyped than unlucky, and is not renewed. */
    Optional<RunRequest> renewal() {
        LogRun log = requireNonNull(run.log());
        boolean followed = log.tables(LogRun.Standing.ENDED).size()
                > log.settlement().failed().size();
        if (saved.paused()
                || !saved.timing().continuous()
                || state.runs().lastWaiting(run.job()).isPresent()
                || !(followed || run.renewals() > 0 || log.cut() != null)) {
            return Optional.empty();
        }
        // A job that keeps itself running is not narrowed for good by one command.
        return Optional.of(request(
                run.successorKey(),
                Trigger.CONTINUOUS,
                saved.nextTick() == null ? chosenTables() : null,
                run.renewals() + 1,
                followed ? null : state.now().plus(PAUSE_AFTER_FAILURE)));
    }

    /** Of the tables that met a passing fault. One whose commit is in doubt is left out: appending it again could double its rows. */
    Optional<RunRequest> retry(int usualTimes) {
        Timing.Retry retry =
                requireNonNullElse(saved.timing().retry(), new Timing.Retry(usualTimes, Timing.Retry.DEFAULT_PAUSE));
        if (run.renewals() >= retry.times()) {
            return Optional.empty();
        }
        Instant notBefore = state.now().plus(retry.pause(run.renewals() + 1));
        List<TableRun> left = leftTables();
        Set<Integer> passing = new HashSet<>();
        Set<Integer> barred = new HashSet<>();
        for (TableRun table : left) {
            Problem error = table.report().error();
            List<Integer> together = run.groupOf(table.index()).orElse(List.of(table.index()));
            if (error == null || (isPassing(error) && !table.isInDoubt())) {
                passing.addAll(together);
            } else if (error.code() != ErrorCode.LINKED_TABLE_FAILED) {
                barred.addAll(together);
            }
        }
        passing.removeAll(barred);
        List<String> names = names(
                left.stream().filter(table -> passing.contains(table.index())).toList());
        boolean wholeRun = run.tableCount() == 0 && run.error() != null && isPassing(run.error());
        return wholeRun || !names.isEmpty()
                ? Optional.of(request(
                        run.successorKey(),
                        Trigger.RETRY,
                        wholeRun ? chosenTables() : names,
                        run.renewals() + 1,
                        notBefore))
                : Optional.empty();
    }

    /** Of all that the run left uncopied, as someone has asked. */
    RunRequest rerun() {
        if (!run.status().isFinal() || run.status() == Status.SUCCEEDED) {
            throw ErrorCode.CONFLICT.exception(
                    "the run " + (run.status().isFinal() ? "has no failed tables" : "has not ended"),
                    "Rerun one that failed or was cancelled.");
        }
        return request(
                "rerun:" + UUID.randomUUID(),
                Trigger.MANUAL,
                run.tableCount() == 0 ? chosenTables() : names(leftTables()),
                0,
                null);
    }

    boolean retriesAll(RunRequest next) {
        return next.trigger() == Trigger.RETRY
                && (next.tables() == null
                        || next.tables().size() >= leftTables().size());
    }

    private static boolean isPassing(Problem problem) {
        return problem.code().recovery() != ErrorCode.Recovery.NONE;
    }

    private List<TableRun> leftTables() {
        return Stream.of(Status.FAILED, Status.CANCELLED)
                .flatMap(status -> state.tables().withStatus(run.id(), status, Job.MAX_TABLES).stream())
                .toList();
    }

    private static List<String> names(List<TableRun> tables) {
        return tables.stream().map(table -> table.copy().to().toString()).toList();
    }

    private @Nullable List<String> chosenTables() {
        return state.runs().selection(run.id()).tables();
    }

    private RunRequest request(
            String key, Trigger trigger, @Nullable List<String> tables, int renewals, @Nullable Instant notBefore) {
        return new RunRequest(
                state.jobs().definition(run.job()), key, trigger, tables, run.repair(), renewals, notBefore);
    }
}
