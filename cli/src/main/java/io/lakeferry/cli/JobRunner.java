package io.lakeferry.cli;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Runs one job on the services in this process, and shows how it goes. */
final class JobRunner {
    private static final Duration REFRESH = Duration.ofMillis(200);
    private static final Duration START_PATIENCE = Duration.ofMinutes(1);
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(20);

    @Option(names = "--json", description = "Print only the run, as JSON, to standard output.")
    boolean json;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where embedded Kafka keeps its files during the run.")
    Path dataDirectory = Path.of(System.getProperty("java.io.tmpdir"));

    private volatile @Nullable LocalServices started;
    private volatile boolean interrupted;

    /** Where everything but the result goes. */
    Output commentary() {
        return json ? Output.ERROR : Output.STANDARD;
    }

    /** The services start with the first run. */
    int run(Job job, RunCommand command) throws InterruptedException {
        // Mistakes that need no connection are reported before anything starts.
        Endpoints.source(job).close();
        Destination destination = Endpoints.destination(job);
        FailedTables failed = new FailedTables(job, destination);
        if (command.tables() == null) {
            failed.forget();
        }
        // Its connections would idle throughout the run.
        destination.close();
        if (started == null) {
            Path directory = DataDirectory.create(dataDirectory);
            Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal));
            started = LocalServices.start(directory);
        }
        started.submit(job, command);
        int exitCode = ExitCode.FAILED;
        for (Optional<String> key = Optional.of(command.idempotencyKey()); key.isPresent(); ) {
            RunReport run = follow(started, key.get());
            exitCode = report(run, command, failed);
            key = started.successorKey(run.id());
        }
        return exitCode;
    }

    private int report(RunReport run, RunCommand command, FailedTables failed) {
        if (!command.repairs()) {
            failed.record(run, command.tables() == null, Output.ERROR);
        }
        if (json) {
            Output.STANDARD.stream().println(Json.toText(run));
        } else {
            RunSummary.print(run, Output.STANDARD);
        }
        RunSummary.printErrors(run, Output.ERROR);
        return ExitCode.of(run);
    }

    int nothingToRun(Job job) {
        commentary().line("No table of " + job.name() + " is left to copy.");
        if (json) {
            Output.STANDARD.stream()
                    .println(Json.toText(new RunReport(
                            UUID.randomUUID().toString(),
                            job.name(),
                            Status.SUCCEEDED,
                            Instant.now(),
                            0,
                            null,
                            List.of())));
        }
        return ExitCode.SUCCEEDED;
    }

    private RunReport follow(LocalServices services, String key) throws InterruptedException {
        Progress progress =
                commentary().isTerminal() ? new LiveProgress(commentary()) : new PlainProgress(commentary());
        long startDeadline = System.nanoTime() + START_PATIENCE.toNanos();
        while (true) {
            RunReport run = services.awaitEnd(key, REFRESH).orElse(null);
            if (run == null && System.nanoTime() - startDeadline > 0) {
                throw ErrorCode.INTERNAL.exception(
                        "the services did not start the run", "Run it with --verbose to see why.");
            }
            if (run != null) {
                progress.show(run);
                if (run.status().isFinal()) {
                    return run;
                }
                if (interrupted) {
                    services.cancel(run.id());
                }
            }
        }
    }

    /** Ctrl-C or SIGTERM. The main thread cancels the run and ends the process; this one only limits the wait. */
    private void onSignal() {
        interrupted = true;
        if (started != null) {
            try {
                Thread.sleep(CANCEL_PATIENCE.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        Output.ERROR.line("Cancelled.");
        ExitCode.exit(ExitCode.CANCELLED);
    }
}
