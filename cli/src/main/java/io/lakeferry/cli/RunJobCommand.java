package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.job.Job;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run a job once. Exit 0: all copied; 1: a table failed; 2: bad job or usage.")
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

    @Mixin
    JobRunner runner = new JobRunner();

    @Override
    public Integer call() throws InterruptedException {
        Job job = arguments.job();
        boolean repairs = from != null || to != null;
        List<String> names = arguments.choosesAll() && !repairs
                ? null
                : arguments.tables(job).stream()
                        .map(copy -> copy.to().toString())
                        .toList();
        RunCommand command =
                new RunCommand(RunCommand.VERSION, job.name(), UUID.randomUUID().toString(), names, from, to);
        if (!command.hasUsableWindow()) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "--from and --to repair exactly one table",
                    "Name it with --only, and give values of 1 to 200 characters.");
        }
        return runner.run(job, command);
    }
}
