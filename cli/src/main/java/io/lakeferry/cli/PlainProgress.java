package io.lakeferry.cli;

import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import java.util.HashMap;
import java.util.Map;

/** For logs and pipes: a line when a table ends, and one every few seconds for each that takes long. */
final class PlainProgress implements Progress {
    private static final long INTERVAL_MS = 5000;

    private final Output output;
    private final Map<String, TableReport> printed = new HashMap<>();

    PlainProgress(Output output) {
        this.output = output;
    }

    @Override
    public void show(RunReport run) {
        for (TableReport table : run.tables()) {
            TableReport last = printed.get(table.name());
            boolean due = last == null
                    ? table.status() != Status.WAITING
                    : table.status().isFinal()
                            ? !last.status().isFinal()
                            : table.durationMs() - last.durationMs() >= INTERVAL_MS;
            if (due) {
                printed.put(table.name(), table);
                output.line(table.name() + ": " + table.status() + ", " + Units.count(table.rowsRead(), "row") + " read"
                        + (table.log() == null
                                ? ""
                                : ", " + Units.seconds(table.log().lagMs()) + " behind")
                        // A continuous run gives its summary only minutes later.
                        + (table.log() == null || table.error() == null
                                ? ""
                                : ": " + table.error().cause()));
            }
        }
    }
}
