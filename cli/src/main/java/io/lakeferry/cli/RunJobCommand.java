package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.job.Job;
import java.util.ArrayList;
import java.util.List;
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

    @Mixin
    JobRunner runner = new JobRunner();

    @Override
    public Integer call() throws InterruptedException {
        Job job = arguments.job();
        boolean repairs = from != null || to != null;
        List<String> names = arguments.choosesAll() && !repairs && !failed ? null : chosen(job);
        if (failed && requireNonNull(names).isEmpty()) {
            return runner.nothingToRun(job);
        }
        RunCommand command =
                new RunCommand(RunCommand.VERSION, job.name(), UUID.randomUUID().toString(), names, from, to);
        if (!command.hasUsableWindow()) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "--from and --to repair exactly one table",
                    "Name it with --only, and give values of 1 to 200 characters.");
        }
        return runner.run(once ? job.once() : job, command);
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
