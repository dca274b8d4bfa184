package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TablePlanner;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Window;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.ValueText;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check a job against its source and destination, and print what a run would do.")
final class ValidateCommand implements Callable<Integer> {
    @Mixin
    JobArguments arguments = new JobArguments();

    @Override
    public Integer call() {
        Job job = arguments.job();
        Destination destination = Endpoints.destination(job);
        try (Source source = Endpoints.source(job)) {
            List<TableCopy> tables = arguments.chosen(job, Endpoints.tables(job, source));
            Endpoints.checkWritable(job, destination);
            int exitCode = Endpoints.forEachTable(tables, table -> check(job, table, source, destination));
            if (exitCode == ExitCode.SUCCEEDED) {
                Output.STANDARD.line("The job " + job.name() + " is valid: " + Units.count(tables.size(), "table")
                        + ". Nothing was copied.");
            }
            return exitCode;
        }
    }

    private static void check(Job job, TableCopy table, Source source, Destination destination) {
        TableSettings settings = table.settings();
        TablePlanner planner =
                new TablePlanner(job.name(), table, destination.inspect(table.to(), settings), null, job.log());
        ReadPlan plan;
        try (Source.Planned planned = source.plan(planner.trial(), 1, new Cancellation())) {
            plan = planned.plan();
        }
        if (plan.isIdle() && plan.splits().isEmpty()) {
            Output.STANDARD.line(table.from() + " -> " + table.to() + ": no new files");
            return;
        }
        TablePlanner.Planned planned = planner.load("validate", plan, Instant.now());
        Load load = planned.load();
        Output.STANDARD.line(table.from() + " -> " + table.to() + " (read: " + settings.read() + ", write: "
                + settings.write() + "): " + effect(load, planner.state()));
        Window window = plan.window();
        if (window != null) {
            Output.STANDARD.line("  reads "
                    + (window.from() == null
                            ? "all rows"
                            : "from " + requireNonNull(window.next()).column() + " = " + ValueText.shown(window.from())
                                    + " on"));
        }
        if (plan.log() instanceof LogPlan.Resuming resuming) {
            Output.STANDARD.line("  follows the log from " + resuming.next().at() + " on"
                    + source.log(job.log())
                            .retention(new Cancellation())
                            .map(kept -> "; the source keeps " + Units.bytes(kept.bytes()) + " of it for the job")
                            .orElse(""));
        } else if (plan.log() != null) {
            Output.STANDARD.line("  reads all rows, and then follows the log");
        }
        TextTable text = new TextTable("column", "source type", "destination type", "");
        List<SourceColumn> columns = plan.read().columns();
        for (int index = 0; index < load.columns().size(); index++) {
            Column column = load.columns().get(index);
            text.add(
                    column.name(),
                    index < columns.size() ? columns.get(index).sourceType() : "",
                    column.shownType(),
                    roles(load, column.name()));
        }
        text.lines().forEach(line -> Output.STANDARD.line("  " + line));
        planned.notes().forEach(note -> Output.STANDARD.line("  note: " + note));
        Output.STANDARD.line("");
    }

    private static String effect(Load load, TableState state) {
        if (!state.exists()) {
            return "creates the table";
        }
        if (load.replaces()) {
            return "replaces the table's rows" + (state.holdsForeignRows() ? ", including those of other writers" : "");
        }
        TableSettings settings = load.settings();
        return settings.listsChanges()
                ? "adds a row for each change"
                : settings.write() == WriteMode.APPEND
                        ? "adds to the table's rows"
                        : settings.write() == WriteMode.HISTORY
                                ? "adds a version of each changed row"
                                : "merges into the table's rows"
                                        + (!settings.deleteMissing()
                                                ? ""
                                                : settings.deleteFlag() == null
                                                        ? ", and deletes those that the source lacks"
                                                        : ", and flags those that the source lacks");
    }

    private static String roles(Load load, String column) {
        return Stream.of(
                        load.settings().matchesRows() && load.identity().key().contains(column) ? "key" : "",
                        column.equals(load.identity().watermark()) ? "watermark" : "",
                        load.partitionBy().contains(column) ? "partition" : "")
                .filter(role -> !role.isEmpty())
                .collect(joining(", "));
    }
}
