package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.job.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description =
                "Run a job once, or a continuous one until Ctrl-C. Exit 0: all copied; 1: a table failed; 2: bad job or usage.")
final class RunJobCommand implements Callable<Integer> {
    @Mixin
    JobArguments arguments = new JobArguments();

    @Option(
            names = "--from",
            paramLabel = "VALUE",
            description = "Repair one table from this watermark on. Its position stays.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "VALUE",
            description = "Repair one table up to this watermark, itself included.")
    @Nullable
    String to;

    @Option(names = "--failed", description = "Only the tables that earlier runs have left uncopied.")
    boolean failed;

    @Option(names = "--once", description = "End a continuous job at the present end of the log.")
    boolean once;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where embedded Kafka keeps its files during the run.")
    Path dataDirectory = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--detach", description = "With --server: print the run's id, and do not follow it.")
    boolean detach;

    @Mixin
    ServerOptions server = new ServerOptions();

    @Mixin
    RunFollower follower = new RunFollower();

    @Override
    public Integer call() {
        return server.isGiven() || detach ? runOnServer() : runHere();
    }

    private RunCommand command(String job, @Nullable List<String> tables) {
        RunCommand command =
                new RunCommand(RunCommand.VERSION, job, UUID.randomUUID().toString(), tables, from, to);
        if (!command.hasUsableWindow()) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "--from and --to repair exactly one table",
                    "Name it with --only, and give values of 1 to 200 characters.");
        }
        return command;
    }

    private int runOnServer() {
        RemoteRuns runs = new RemoteRuns(server.client());
        RunCommand command = command(arguments.savedName(), arguments.typedTables());
        if (once || (failed && command.tables() != null)) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "a server takes neither --once, nor --failed with named tables", "Leave it out.");
        }
        Optional<String> id = failed ? runs.rerunFailed(command.job()) : Optional.of(runs.start(command));
        if (id.isEmpty()) {
            return follower.nothingToRun(command.job());
        }
        if (detach) {
            Output.STANDARD.line(id.get());
            return ExitCode.SUCCEEDED;
        }
        follower.cancelOnSignal();
        return follower.follow(runs, id.get(), run -> {});
    }

    private int runHere() {
        Job job = arguments.job().local(!once);
        List<String> names = arguments.choosesAll() && from == null && to == null && !failed ? null : chosen(job);
        if (failed && requireNonNull(names).isEmpty()) {
            return follower.nothingToRun(job.name());
        }
        RunCommand command = command(job.name(), names);
        // Mistakes that need no connection are reported before anything starts.
        Endpoints.source(job).close();
        Destination destination = Endpoints.destination(job);
        FailedTables record = new FailedTables(job, destination);
        if (names == null) {
            record.forget();
        }
        // Its connections would idle throughout the run.
        destination.close();
        Path directory = DataDirectory.create(dataDirectory);
        follower.cancelOnSignal();
        LocalServices services = SingleProcess.startForOneJob(directory);
        follower.expectRun();
        String first = services.submit(job, command);
        return follower.follow(services, first, run -> {
            if (!command.repairs()) {
                record.record(
                        run,
                        names == null && (run.id().equals(first) || job.timing().continuous()),
                        Output.ERROR);
            }
        });
    }

    /** A table that has left the job since it failed is not asked for. */
    private List<String> chosen(Job job) {
        List<String> names = new ArrayList<>(
                arguments.tables(job).stream().map(copy -> copy.to().toString()).toList());
        if (failed) {
            try (Destination destination = Endpoints.destination(job)) {
                names.retainAll(new FailedTables(job, destination).leftAmong(names));
            }
        }
        return names;
    }
}
