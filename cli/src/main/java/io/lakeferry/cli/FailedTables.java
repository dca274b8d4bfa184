package io.lakeferry.cli;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.job.Job;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What {@code run --failed} goes by. The destination keeps it, as it keeps all that outlives a run. */
final class FailedTables {
    private final Job job;
    private final Destination destination;

    FailedTables(Job job, Destination destination) {
        this.job = job;
        this.destination = destination;
    }

    Set<String> leftAmong(List<String> names) {
        List<String> failed = recorded();
        return names.stream()
                .filter(name -> failed.stream().anyMatch(entry -> standsFor(entry, name)))
                .collect(toSet());
    }

    /** A table that the source lacked is on record as it was typed, and may since have got the source's schema and letter case. */
    private static boolean standsFor(String recorded, String name) {
        return name.equalsIgnoreCase(recorded)
                || name.substring(name.indexOf('.') + 1).equalsIgnoreCase(recorded);
    }

    private List<String> recorded() {
        return Endpoints.at(job.destination().place(), () -> destination.failedTables(job.name()))
                .orElseThrow(() -> ErrorCode.INVALID_COMMAND.exception(
                        "the destination has no record of how the last run of " + job.name() + " ended",
                        "Run it without --failed."));
    }

    /** Until a run of all tables has ended, no one knows which of them it leaves uncopied. */
    void forget() {
        try {
            destination.recordFailedTables(job.name(), null);
        } catch (LakeferryException ignored) {
            // The run meets the same, and reports it.
        }
    }

    /** @param whole whether the run was of all tables */
    void record(RunReport run, boolean whole, Output warnings) {
        if (run.tables().isEmpty()) {
            return;
        }
        try {
            Optional<List<String>> before = whole ? Optional.of(List.of()) : destination.failedTables(job.name());
            Set<String> failed = new LinkedHashSet<>(before.orElse(List.of()));
            for (TableReport table : run.tables()) {
                if (table.status() == Status.SUCCEEDED) {
                    failed.removeIf(name -> standsFor(name, table.name()));
                } else {
                    failed.add(table.name());
                }
            }
            if (before.isPresent() || !failed.isEmpty()) {
                destination.recordFailedTables(job.name(), List.copyOf(failed));
            }
        } catch (LakeferryException e) {
            warnings.line("note: the run is not on record for --failed: "
                    + e.problem().cause());
        }
    }
}
