package io.lakeferry.batches.match;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.View;
import io.lakeferry.batches.spill.HashIndex;
import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.JavaValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What a batch of changes from a log does to its table. */
final class LogChanges {
    private final Load load;
    private final ChangeSet changes;
    private final RowMatcher matcher;
    private final TableRows table;
    private final Scratch scratch;
    private final RowSet batch;
    private final RowSet rows;
    private final RowSet deletes;

    LogChanges(Load load, RowSet staged, TableRows table, Scratch scratch) {
        this.load = load;
        this.changes = requireNonNull(load.changes());
        this.matcher = new RowMatcher(load);
        this.table = table;
        this.scratch = scratch;
        this.batch = new CarriedValues(load, matcher).fill(staged, table, scratch);
        this.rows = withRole(ChangeColumns.Role.ROW);
        this.deletes = withRole(ChangeColumns.Role.DELETE);
    }

    private RowSet withRole(ChangeColumns.Role role) {
        return batch.where(ChangeColumns.ROLE, Long.valueOf(role.code())::equals);
    }

    Changes find() {
        RowSet met = matcher.find(matcher.key(), rows.plus(deletes), table).right();
        if (load.settings().listsChanges()) {
            return listed(matcher.live(met));
        }
        RowSet open = matcher.open(met);
        RowSet deleted = matcher.any(matcher.key(), deletes, open).right();
        RowSet missing = matcher.live(
                changes.truncatedAt() == null
                        ? deleted
                        : table.candidates(List.of()).minus(open).plus(deleted));
        boolean keepsVersions = load.settings().write() == WriteMode.HISTORY;
        // The log says that a row has changed; comparing is worth its cost only where that may be old news, or adds a
        // version.
        HashJoin.Matched same = keepsVersions || changes.overlaps()
                ? matcher.identical(unflagged(rows), matcher.live(open.minus(deleted)))
                : HashJoin.Matched.NONE;
        RowSet added = batch.minus(deletes).minus(same.left());
        RowSet replaced = open.minus(deleted).minus(same.right());
        if (!keepsVersions) {
            return new Changes(added, replaced, missing, RowSet.NONE, batch.size() - added.size(), 0);
        }
        RowSet sameButEnded = same.left().where(load.column(Load.VALID_TO), Objects::nonNull);
        replaced = replaced.plus(
                matcher.any(matcher.key(), sameButEnded, same.right()).right());
        return new Changes(
                added, replaced, missing, closed(replaced.plus(missing), sameButEnded), batch.size() - added.size(), 0);
    }

    private RowSet unflagged(RowSet some) {
        return load.deleteFlag().isPresent() ? matcher.live(some) : some;
    }

    /** A version ends when the next begins. One that the batch repeats ends when the repetition does. */
    private RowSet closed(RowSet versions, RowSet sameButEnded) {
        if (versions.isEmpty()) {
            return RowSet.NONE;
        }
        List<Column> columns = scratch.tableColumns();
        Lookup.Numbering time = values -> JavaValues.encode(requireNonNull(values.get(0)));
        try (Lookup ends = new Lookup(rows.size() + deletes.size())) {
            ends.put(matcher.by(matcher.key(), rows.plus(deletes)), List.of(load.column(Load.VALID_FROM)), time);
            ends.put(matcher.by(matcher.key(), sameButEnded), List.of(load.column(Load.VALID_TO)), time);
            return ends.patch(
                    matcher.by(matcher.key(), versions),
                    columns,
                    RowReader.MAX_STEP_ROWS,
                    scratch,
                    (step, column, times, sink) -> {
                        if (!columns.get(column).foldedName().equals(Load.VALID_TO)) {
                            return false;
                        }
                        LongStream.of(times)
                                .forEach(end -> sink.writeLong(
                                        end == HashIndex.ABSENT
                                                ? JavaValues.encode(requireNonNull(changes.truncatedAt()))
                                                : end));
                        return true;
                    });
        }
    }

    /** Only the changes that overlap a load meet the table. Those that it has are dropped. */
    private Changes listed(RowSet current) {
        RowSet differing = rows.minus(matcher.identical(rows, current).left());
        RowSet inserts =
                differing.minus(matcher.any(matcher.key(), differing, current).left());
        RowSet added = batch.minus(rows)
                .minus(deletes)
                .plus(differing.minus(inserts))
                .plus(matcher.any(matcher.key(), deletes, current).left());
        View relabelled = new View(
                load.batchColumns(), Map.of(Load.CHANGE_OPERATION, Optional.of(Change.Kind.INSERT.toString())));
        added = added.plus(scratch.write(
                relabelled.columns(),
                writer -> inserts.read(relabelled, step -> {
                    IntStream.range(0, relabelled.columns().size())
                            .forEach(column -> step.copy(column, writer.column(column)));
                    writer.endRows(step.count());
                })));
        return new Changes(added, RowSet.NONE, RowSet.NONE, RowSet.NONE, batch.size() - added.size(), 0);
    }
}
