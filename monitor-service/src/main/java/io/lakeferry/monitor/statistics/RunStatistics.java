package io.lakeferry.monitor.statistics;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.event.StatusEvent;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one run.
 *
 * @param run its latest event; absent until one has come
 */
public record RunStatistics(String id, String job, StatusEvent.@Nullable RunChanged run, Totals totals) {
    /** Keeps whichever event is later. */
    RunStatistics with(StatusEvent.RunChanged event) {
        Comparator<StatusEvent.RunChanged> order =
                Comparator.comparing(StatusEvent.RunChanged::revision).thenComparing(StatusEvent.RunChanged::status);
        return run == null || order.compare(event, run) > 0 ? new RunStatistics(id, job, event, totals) : this;
    }

    RunStatistics with(Totals newTotals) {
        return new RunStatistics(id, job, run, newTotals);
    }

    /** Whether the last event of the run, and that of each of its tables, has come. */
    boolean hasAllEvents() {
        return run != null && run.status().isFinal() && totals.ended() == run.tableCount();
    }

    /** Of a run that has had an event. */
    public StatusEvent.RunChanged event() {
        return requireNonNull(run);
    }
}
