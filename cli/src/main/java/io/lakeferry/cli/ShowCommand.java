package io.lakeferry.cli;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Position;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Print the row count, position and first rows of a job's destination tables.")
final class ShowCommand implements Callable<Integer> {
    private static final int ROWS = 5;
    private static final int MAX_CELL_CHARACTERS = 40;

    @Parameters(index = "0", paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    Path file = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "TABLE", description = "One table, by its 'to'.")
    @Nullable
    String table;

    @Override
    public Integer call() {
        return show(JobFile.read(file), table, Output.STANDARD);
    }

    static int show(Job job, @Nullable String only, Output output) {
        Destination destination = Endpoints.destination(job);
        List<TableCopy> tables = tables(job);
        if (only != null) {
            List<TableCopy> all = tables;
            Optional<NamePattern> pattern = NamePattern.parse(only);
            tables = all.stream()
                    .filter(copy -> pattern.isPresent() && pattern.get().matches(copy.to()))
                    .toList();
            if (tables.isEmpty()) {
                throw ErrorCode.INVALID_JOB.exception(
                        "the job " + job.name() + " has no table " + only,
                        "Name one by its 'to', such as " + all.get(0).to() + ".");
            }
        }
        return Endpoints.forEachTable(tables, copy -> {
            destination
                    .preview(copy.to(), ROWS)
                    .ifPresentOrElse(
                            preview -> print(copy.to(), preview, output),
                            () -> output.line(copy.to() + ": not copied yet"));
            output.line("");
        });
    }

    /** The source is asked only where it decides a table's name. */
    private static List<TableCopy> tables(Job job) {
        boolean allSpelledOut = job.tables().stream()
                .allMatch(entry -> entry instanceof TableEntry.Query
                        || (entry instanceof TableEntry.Named named && named.to() != null));
        if (allSpelledOut) {
            return TableResolver.resolve(job.tables(), new Catalogue(List.of(), List.of(), List.of()));
        }
        try (Source source = Endpoints.source(job)) {
            return Endpoints.tables(job, source);
        }
    }

    private static void print(TableName name, Preview preview, Output output) {
        output.line(name + ": " + Units.count(preview.rows(), "row") + ", version " + preview.version());
        Position position = preview.position();
        output.line(
                position == null
                        ? "  position: none; Lakeferry has not written this table"
                        : "  position: full copy by the job " + position.job() + " at "
                                + position.committedAt().truncatedTo(ChronoUnit.SECONDS) + ", token "
                                + position.token());
        TextTable text =
                new TextTable(preview.columns().stream().map(Column::name).toArray(String[]::new));
        preview.firstRows()
                .forEach(row -> text.add(row.stream().map(ShowCommand::cell).toArray(String[]::new)));
        text.lines().forEach(line -> output.line("  " + line));
    }

    private static String cell(@Nullable Object value) {
        String text;
        if (value instanceof byte[] bytes) {
            text = "\\x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MAX_CELL_CHARACTERS));
        } else if (value instanceof List<?> elements) {
            text = elements.stream()
                    .limit(MAX_CELL_CHARACTERS)
                    .map(ShowCommand::cell)
                    .collect(joining(", ", "[", "]"));
        } else {
            text = value == null
                    ? "NULL"
                    : value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
        }
        return text.codePointCount(0, text.length()) <= MAX_CELL_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CELL_CHARACTERS - 3)) + "...";
    }
}
