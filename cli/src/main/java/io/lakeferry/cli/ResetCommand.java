package io.lakeferry.cli;

import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.job.api.JobResource;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reset",
        description =
                "Start tables over: the next run reloads each and replaces it in one commit. No row changes until then.")
final class ResetCommand implements Callable<Integer> {

    static final class Choice {
        @Option(
                names = "--discard-rows",
                description = "Also replace tables that may hold rows which the source no longer has.")
        boolean discardRows;

        @Option(names = "--keep-rows", description = "Reload by key, and keep the rows that the source no longer has.")
        boolean keepRows;

        @Option(
                names = "--keep-position",
                description = "Reload nothing: accept a changed job or table, and go on from the position.")
        boolean keepPosition;

        @Nullable
        Reset reset() {
            return discardRows ? Reset.REPLACE : keepRows ? Reset.KEEP_ROWS : keepPosition ? Reset.KEEP_POSITION : null;
        }
    }

    @Mixin
    JobArguments arguments = new JobArguments();

    @ArgGroup
    Choice choice = new Choice();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        if (server.isGiven()) {
            return print(
                    server.client()
                            .call(
                                    "POST",
                                    "/jobs/" + ServerClient.encode(arguments.savedName()) + "/reset",
                                    new JobResource.ResetRequest(arguments.typedTables(), choice.reset()),
                                    Resets.Report.class),
                    Output.STANDARD::line);
        }
        Job job = arguments.job();
        return print(
                Resets.carryOut(Endpoints.destination(job), job.name(), arguments.tables(job), choice.reset()),
                Output.STANDARD::line);
    }

    /** Returns the exit code. */
    static int print(Resets.Report report, Consumer<String> lines) {
        for (Resets.Line line : report.tables()) {
            if (line.error() == null) {
                lines.accept(line.table() + ": " + line.effect());
            } else {
                Output.ERROR.problem(line.error());
            }
        }
        long undecided =
                report.tables().stream().filter(Resets.Line::needsChoice).count();
        if (undecided > 0) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "nothing was reset: " + Units.count(undecided, "table")
                            + " may hold rows that a reload would not bring back",
                    "Add --discard-rows to give them up, or --keep-rows to reload by key.");
        }
        if (!report.done()) {
            lines.accept("Nothing was reset.");
        }
        return report.tables().stream().allMatch(line -> line.error() == null) ? ExitCode.SUCCEEDED : ExitCode.FAILED;
    }
}
