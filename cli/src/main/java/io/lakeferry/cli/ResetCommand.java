package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.ResetPlan;
import io.lakeferry.core.plan.TableCopy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private record Planned(TableState state, ResetPlan plan) {}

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

    @Override
    public Integer call() {
        Job job = arguments.job();
        return reset(job, arguments.tables(job), choice.reset(), Output.STANDARD::line);
    }

    /** Changes nothing unless every table can be reset. */
    static int reset(Job job, List<TableCopy> copies, @Nullable Reset choice, Consumer<String> lines) {
        Destination destination = Endpoints.destination(job);
        Map<TableCopy, Planned> plans = new HashMap<>();
        int exitCode = Endpoints.forEachTable(copies, copy -> {
            TableState state = destination.inspect(copy.to(), copy.settings());
            plans.put(copy, new Planned(state, ResetPlan.of(job.name(), copy.settings(), state, choice)));
            lines.accept(copy.to() + ": " + plans.get(copy).plan().effect());
        });
        long undecided = plans.values().stream()
                .filter(planned -> planned.plan().needsChoice())
                .count();
        if (undecided > 0) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "nothing was reset: " + Units.count(undecided, "table")
                            + " may hold rows that a reload would not bring back",
                    "Add --discard-rows to give them up, or --keep-rows to reload by key.");
        }
        if (exitCode != ExitCode.SUCCEEDED) {
            lines.accept("Nothing was reset.");
            return exitCode;
        }
        return Endpoints.forEachTable(copies, copy -> {
            Planned planned = requireNonNull(plans.get(copy));
            if (planned.plan().bookmark() != null) {
                destination.reset(
                        job.name(), copy.to(), planned.state(), planned.plan().bookmark());
            }
        });
    }
}
