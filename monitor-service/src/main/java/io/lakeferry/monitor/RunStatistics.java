package io.lakeferry.monitor;

import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Folds the events of one run. The result is the same in whatever order, and however often, they come. */
final class RunStatistics {
    private final SortedMap<Integer, StatusEvent.TableChanged> tables = new TreeMap<>();
    private StatusEvent.@Nullable RunChanged run;

    void accept(StatusEvent.RunChanged event) {
        if (run == null || stage(event) > stage(run)) {
            run = event;
        }
    }

    private static int stage(StatusEvent.RunChanged event) {
        return switch (event.status()) {
            case WAITING -> 0;
            case RUNNING -> 1;
            case SUCCEEDED, FAILED, CANCELLED -> 2;
        };
    }

    void accept(StatusEvent.TableChanged event) {
        tables.merge(event.index(), event, (known, other) -> other.revision() > known.revision() ? other : known);
    }

    boolean answers(String idempotencyKey) {
        return run != null && run.idempotencyKeys().contains(idempotencyKey);
    }

    /** Whether the last event of the run, and that of each of its tables, has come. */
    boolean isComplete() {
        return run != null
                && run.status().isFinal()
                && tables.size() == run.tableCount()
                && tables.values().stream()
                        .allMatch(event -> event.table().status().isFinal());
    }

    Optional<RunReport> report() {
        if (run == null) {
            return Optional.empty();
        }
        Status status = run.status().isFinal() && !isComplete() ? Status.RUNNING : run.status();
        List<TableReport> reports =
                tables.values().stream().map(StatusEvent.TableChanged::table).toList();
        return Optional.of(
                new RunReport(run.runId(), run.job(), status, run.startedAt(), run.durationMs(), run.error(), reports));
    }
}
