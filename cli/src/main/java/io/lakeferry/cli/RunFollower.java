package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Follows a run, and those that retry or renew it, and prints each as it ends. */
final class RunFollower {
    private static final Duration REFRESH = Duration.ofMillis(200);
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(20);

    @Option(names = "--json", description = "Print only the run, as JSON, to standard output.")
    boolean json;

    private volatile boolean following;
    private volatile boolean interrupted;

    /** Where everything but the result goes. */
    Output commentary() {
        return json ? Output.ERROR : Output.STANDARD;
    }

    /** From now on Ctrl-C and SIGTERM cancel the run. The main thread does so and ends the process; the hook only limits the wait. */
    void cancelOnSignal() {
        ExitCode.onSignal(() -> {
            interrupted = true;
            if (following) {
                LockSupport.parkNanos(CANCEL_PATIENCE.toNanos());
            }
            Output.ERROR.line("Cancelled.");
            ExitCode.exit(ExitCode.CANCELLED);
        });
    }

    void expectRun() {
        following = true;
    }

    /** Returns the exit code. */
    int follow(RunSource runs, String firstId, Consumer<RunReport> onEnd) {
        expectRun();
        boolean leftFailures = false;
        for (RunReport run = follow(runs, firstId); ; run = follow(runs, requireNonNull(run.nextRunId()))) {
            onEnd.accept(run);
            print(run);
            if (run.nextRunId() == null) {
                return leftFailures && run.status() == Status.SUCCEEDED ? ExitCode.FAILED : ExitCode.of(run);
            }
            leftFailures |= run.status() == Status.FAILED && !run.retriedWhole();
            if (run.status() == Status.FAILED) {
                commentary().line("Another run follows shortly.");
            }
        }
    }

    private RunReport follow(RunSource runs, String id) {
        Progress progress =
                commentary().isTerminal() ? new LiveProgress(commentary()) : new PlainProgress(commentary());
        Duration patience = REFRESH;
        while (true) {
            RunReport run = runs.await(id, patience);
            progress.show(run);
            if (run.status().isFinal()) {
                return run;
            }
            if (interrupted) {
                runs.cancel(id);
            }
            // A report of many tables is not cheap.
            patience = REFRESH.plusMillis(Math.min(2000, 2L * run.tables().size()));
        }
    }

    private void print(RunReport run) {
        if (json) {
            Output.STANDARD.stream().println(Json.toText(run));
        } else {
            RunSummary.print(run, Output.STANDARD);
        }
        RunSummary.printErrors(run, Output.ERROR);
    }

    int nothingToRun(String job) {
        commentary().line("No table of " + job + " is left to copy.");
        print(new RunReport(
                UUID.randomUUID().toString(), job, Status.SUCCEEDED, Instant.now(), 0, null, false, null, List.of()));
        return ExitCode.SUCCEEDED;
    }
}
