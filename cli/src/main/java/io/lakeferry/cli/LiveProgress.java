package io.lakeferry.cli;

import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import java.util.ArrayList;
import java.util.List;

/** For terminals: a line for each table in progress, redrawn in place and cleared at the end. */
final class LiveProgress implements Progress {
    private static final int MAX_TABLES = 12;
    private static final int BAR_WIDTH = 20;
    private static final String CONTROL = "\u001B[";

    private final Output output;
    private int linesDrawn;

    LiveProgress(Output output) {
        this.output = output;
    }

    @Override
    public void show(RunReport run) {
        List<String> lines = run.status().isFinal() ? List.of() : lines(run);
        // Back to the first line and clear from there. Wrapping is off meanwhile, so that lines can be counted.
        StringBuilder frame = new StringBuilder(
                "\r" + (linesDrawn > 0 ? CONTROL + linesDrawn + "A" : "") + CONTROL + "J" + CONTROL + "?7l");
        lines.forEach(line -> frame.append(Output.printable(line)).append('\n'));
        output.stream().print(frame.append(CONTROL + "?7h"));
        linesDrawn = lines.size();
    }

    private static List<String> lines(RunReport run) {
        if (run.tables().isEmpty()) {
            return List.of("Listing the tables of " + run.job());
        }
        TextTable text = new TextTable("table", "progress", "rows read").alignRightFrom(2);
        run.tables().stream()
                .filter(table -> table.status() == Status.RUNNING)
                .limit(MAX_TABLES)
                .forEach(table -> text.add(table.name(), bar(table), Units.number(table.rowsRead())));
        long ended =
                run.tables().stream().filter(table -> table.status().isFinal()).count();
        long failed = run.tables().stream()
                .filter(table -> table.status() == Status.FAILED)
                .count();
        List<String> lines = new ArrayList<>(text.lines());
        lines.add(ended + " of " + Units.count(run.tables().size(), "table") + " done"
                + (failed > 0 ? ", " + failed + " failed" : "") + ", "
                + Units.count(
                        run.tables().stream().mapToLong(TableReport::rowsRead).sum(), "row") + " read");
        return lines;
    }

    private static String bar(TableReport table) {
        if (table.log() != null && table.estimatedRows() == null) {
            return Units.seconds(table.log().lagMs()) + " behind";
        }
        if (table.estimatedRows() == null) {
            return "reading";
        }
        int filled = (int) Math.min(BAR_WIDTH, table.rowsRead() * BAR_WIDTH / Math.max(1, table.estimatedRows()));
        return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "]";
    }
}
