package io.lakeferry.cli;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.plan.ColumnMapping;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        description = "Check a job against its source and destination, and print what a run would do.")
final class ValidateCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    Path file = Path.of("");

    @Override
    public Integer call() {
        Job job = JobFile.read(file);
        Destination destination = Endpoints.destination(job);
        try (Source source = Endpoints.source(job)) {
            List<TableCopy> tables = Endpoints.tables(job, source);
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
        TableState state = destination.inspect(table.to());
        state.requireWritableBy(job.name(), settings);
        List<SourceColumn> columns;
        try (Source.Planned planned = source.plan(table.from(), 1, new Cancellation())) {
            columns = planned.plan().read().columns();
        }
        ColumnMapping mapping = ColumnMapping.of(columns, state, settings.write());
        String effect = !state.exists()
                ? "creates the table"
                : settings.write() == WriteMode.APPEND
                        ? "adds to the table's rows"
                        : "replaces the table's rows"
                                + (state.holdsForeignRows() ? ", including those of other writers" : "");
        Output.STANDARD.line(table.from() + " -> " + table.to() + " (read: " + settings.read() + ", write: "
                + settings.write() + "): " + effect);
        TextTable text = new TextTable("column", "source type", "destination type");
        for (int index = 0; index < columns.size(); index++) {
            Column column = mapping.columns().get(index);
            text.add(
                    column.name(),
                    columns.get(index).sourceType(),
                    column.type().typeName());
        }
        text.lines().forEach(line -> Output.STANDARD.line("  " + line));
        mapping.notes().forEach(note -> Output.STANDARD.line("  note: " + note));
        Output.STANDARD.line("");
    }
}
