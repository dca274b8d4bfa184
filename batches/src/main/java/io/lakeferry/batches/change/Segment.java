package io.lakeferry.batches.change;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.source.Drift;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.value.JavaValues;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the log holds for one table between two cuts. */
final class Segment implements AutoCloseable {
    private final ChangeSpool spool = new ChangeSpool();
    private final LogPosition start;
    /** By column; the empty name stands for all. */
    private final Map<String, String> hidden = new HashMap<>();

    private final List<Runnable> onCommit = new ArrayList<>();

    private Instant time;
    private String since;
    private @Nullable String definition;
    private @Nullable Instant truncatedAt;
    private @Nullable String first;
    private String last;

    /** @param start where the table is before these changes, unless it has been idle since */
    Segment(LogPosition start) {
        this.start = start;
        this.time = start.time();
        this.since = start.since();
        this.definition = start.definition();
        this.last = start.at();
    }

    void add(Change change) {
        spool.add(change);
        if (change.kind() == Change.Kind.TRUNCATE) {
            int ordinal = Steps.ordinal(spool.pendingChanges());
            onCommit.add(() -> {
                truncatedAt = requireNonNullElse(truncatedAt, time);
                since = LogPosition.ofChange(last, ordinal);
            });
        }
    }

    void hide(@Nullable String column, String reason) {
        onCommit.add(() -> hidden.putIfAbsent(requireNonNullElse(column, ""), reason));
    }

    void redefine(String newDefinition) {
        onCommit.add(() -> definition = newDefinition);
    }

    void commit(String at, Instant commitTime, int transaction) {
        if (start.has(at, transaction)) {
            spool.rollBack();
        } else {
            // Versions must keep their order, though the source's clock may be coarse or may step back.
            time = commitTime.isAfter(time)
                    ? commitTime.truncatedTo(ChronoUnit.MICROS)
                    : time.plus(1, ChronoUnit.MICROS);
            spool.commit(new ChangeSpool.Commit(at, JavaValues.encode(time)));
            first = requireNonNullElse(first, at);
            last = at;
            onCommit.forEach(Runnable::run);
        }
        onCommit.clear();
    }

    boolean isEmpty() {
        return first == null;
    }

    ChangeSpool spool() {
        return spool;
    }

    LogPosition start() {
        return start;
    }

    /** The one that follows, whose start is the last transaction of this. */
    Segment next() {
        return new Segment(start.movedTo(last, time, since, definition));
    }

    /** Whether these are just the changes that a table at that position lacks. */
    boolean follows(LogPosition position) {
        return !position.isBefore(start.at()) && (first == null || position.isBefore(first));
    }

    Optional<Drift> driftIn(List<SourceColumn> columns) {
        return Optional.ofNullable(hidden.get(""))
                .map(Drift.Kind.BREAK::because)
                .or(() -> columns.stream()
                        .flatMap(column -> Stream.ofNullable(hidden.get(column.name())))
                        .findFirst()
                        .map(Drift.Kind.VALUES::because));
    }

    LogPlan.Changing plan(LogPosition position, String cut, List<SourceColumn> columns) {
        return new LogPlan.Changing(
                position.movedTo(position.isBefore(cut) ? cut : position.at(), time, since, definition),
                new ChangeSet(
                        spool.changes(),
                        start.overlaps(),
                        truncatedAt,
                        columns.stream()
                                .map(SourceColumn::name)
                                .filter(spool::isPartial)
                                .toList()));
    }

    @Override
    public void close() {
        spool.close();
    }
}
