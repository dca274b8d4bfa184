package io.lakeferry.monitor.statistics;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.LogReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a table stands across runs.
 *
 * @param freshAt when its last copy ended or, if it follows a log, the time of the source that it shows
 * @param last absent while all its runs were cancelled
 */
public record TableHealth(
        String job,
        String name,
        Instant firstSeen,
        Instant seen,
        @Nullable Instant freshAt,
        @Nullable Result last) {
    /** @param lagMs absent unless it follows a log */
    public record Result(
            String runId,
            Instant at,
            int revision,
            @Nullable Long lagMs,
            @Nullable Problem error) {}

    /** Empty for an event that tells nothing about it. */
    static Optional<TableHealth> of(StatusEvent.TableChanged event) {
        TableReport table = event.table();
        LogReport log = table.log();
        if (table.startedAt() == null || !(table.status().isFinal() || log != null)) {
            return Optional.empty();
        }
        Instant at = table.startedAt().plusMillis(table.durationMs());
        Instant freshAt = table.status() == Status.SUCCEEDED
                ? at
                : log != null && table.status() == Status.RUNNING ? at.minusMillis(log.lagMs()) : null;
        Result result = table.status() == Status.CANCELLED
                ? null
                : new Result(event.runId(), at, event.revision(), log == null ? null : log.lagMs(), table.error());
        return Optional.of(new TableHealth(event.job(), table.name(), at, at, freshAt, result));
    }

    /** The same in whatever order, and however often, they are merged. */
    TableHealth merge(TableHealth other) {
        return new TableHealth(
                job,
                name,
                Collections.min(List.of(firstSeen, other.firstSeen)),
                Collections.max(List.of(seen, other.seen)),
                latest(freshAt, other.freshAt, Comparator.naturalOrder()),
                latest(last, other.last, Comparator.comparing(Result::at).thenComparing(Result::revision)));
    }

    private static <T> @Nullable T latest(@Nullable T one, @Nullable T other, Comparator<T> order) {
        return one == null || (other != null && order.compare(other, one) > 0) ? other : one;
    }

    public boolean hasFailed() {
        return last != null && last.error() != null;
    }
}
