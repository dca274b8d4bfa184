package io.lakeferry.cli;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Position;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.ValueText;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "show", description = "Print the row count, position and first rows of a job's destination tables.")
final class ShowCommand implements Callable<Integer> {
    private static final int ROWS = 5;

    @Mixin
    JobArguments arguments = new JobArguments();

    @Override
    public Integer call() {
        Job job = arguments.job();
        return show(job, arguments.tables(job), Output.STANDARD);
    }

    static int show(Job job, List<TableCopy> tables, Output output) {
        Destination destination = Endpoints.destination(job);
        return Endpoints.forEachTable(tables, copy -> {
            destination
                    .preview(copy.to(), ROWS)
                    .ifPresentOrElse(
                            preview -> print(copy.to(), preview, output),
                            () -> output.line(copy.to() + ": not copied yet"));
            output.line("");
        });
    }

    private static void print(TableName name, Preview preview, Output output) {
        output.line(name + ": " + Units.count(preview.rows(), "row") + ", version " + preview.version());
        Position position = preview.position();
        output.line(
                position == null
                        ? "  position: none; Lakeferry has not written this table"
                        : "  position: " + describe(position.bookmark()) + " by the job " + position.job() + " at "
                                + position.committedAt().truncatedTo(ChronoUnit.SECONDS) + ", token "
                                + position.token());
        TextTable text =
                new TextTable(preview.columns().stream().map(Column::name).toArray(String[]::new));
        preview.firstRows()
                .forEach(row -> text.add(row.stream().map(ValueText::shown).toArray(String[]::new)));
        text.lines().forEach(line -> output.line("  " + line));
    }

    private static String describe(Bookmark bookmark) {
        Watermark watermark = bookmark.watermark();
        LogPosition log = bookmark.log();
        String reached = log != null
                ? log.at() + " in the log (last change at " + log.time().truncatedTo(ChronoUnit.SECONDS) + ")"
                : watermark == null
                        ? bookmark.files() == null
                                ? "full copy"
                                : bookmark.files().summary()
                        : watermark.column() + " = " + ValueText.shown(watermark.highest())
                                + (watermark.holds().isEmpty()
                                        ? ""
                                        : " (late rows are sought from "
                                                + (watermark.settled() == null
                                                        ? "the start"
                                                        : ValueText.shown(watermark.settled()))
                                                + ")");
        return reached + (bookmark.reset() == null ? "," : ", reset");
    }
}
