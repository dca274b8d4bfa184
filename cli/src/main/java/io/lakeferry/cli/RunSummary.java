package io.lakeferry.cli;

import io.lakeferry.core.event.LogReport;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The closing table of a run. */
final class RunSummary {
    private RunSummary() {}

    static void print(RunReport run, Output output) {
        if (run.tables().isEmpty()) {
            if (run.status() == Status.CANCELLED) {
                output.line("Cancelled.");
            }
            return;
        }
        TextTable text = new TextTable("table", "status", "rows", "bytes", "time", "rows/s").alignRightFrom(2);
        for (TableReport table : run.tables()) {
            add(text, table.name(), table.status(), table.rowsWritten(), table.bytesWritten(), table.durationMs());
        }
        add(
                text,
                "total",
                run.status(),
                run.tables().stream().mapToLong(TableReport::rowsWritten).sum(),
                run.tables().stream().mapToLong(TableReport::bytesWritten).sum(),
                run.durationMs());
        output.line("");
        text.lines().forEach(output::line);
        for (TableReport table : run.tables()) {
            if (table.rowsDeleted() > 0) {
                output.line(
                        "note: " + table.name() + ": " + Units.count(table.rowsDeleted(), "row") + " left the source");
            }
            table.notes().forEach(note -> output.line("note: " + table.name() + ": " + note));
        }
        List<LogReport> logs = run.tables().stream()
                .flatMap(table -> Stream.ofNullable(table.log()))
                .toList();
        if (!logs.isEmpty()) {
            output.line("log: at most "
                    + Units.seconds(
                            logs.stream().mapToLong(LogReport::lagMs).max().orElseThrow()) + " behind"
                    + logs.stream()
                            .flatMap(log -> Stream.ofNullable(log.retainedBytes()))
                            .max(Comparator.naturalOrder())
                            .map(bytes -> "; the source keeps " + Units.bytes(bytes) + " for the job")
                            .orElse(""));
        }
    }

    private static void add(TextTable text, String name, Status status, long rows, long bytes, long milliseconds) {
        text.add(
                name,
                status.toString(),
                Units.number(rows),
                Units.bytes(bytes),
                Units.seconds(milliseconds),
                Units.number(rows * 1000 / Math.max(1, milliseconds)));
    }

    static void printErrors(RunReport run, Output output) {
        Stream.concat(
                        Stream.ofNullable(run.error()),
                        run.tables().stream().flatMap(table -> Stream.ofNullable(table.error())))
                .forEach(output::problem);
    }
}
