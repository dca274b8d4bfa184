package io.lakeferry.batches.match;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.TextEquality;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares rows of a load with those of its table, by the columns and rules of that load. */
final class RowMatcher {
    private final Load load;

    RowMatcher(Load load) {
        this.load = load;
    }

    List<Column> key() {
        return load.key();
    }

    /** The key and the watermark. */
    List<Column> version() {
        return load.identity().version().stream().map(load::column).toList();
    }

    /** Compared as the source compares them. */
    Side by(List<Column> columns, RowSet rows) {
        return new Side(rows, View.of(columns), load.identity().equalities());
    }

    /** Compared exactly, by all that comes from the source. */
    Side byValues(RowSet rows) {
        return new Side(rows, View.of(load.copiedColumns()), Map.of());
    }

    HashJoin.Matched any(List<Column> columns, RowSet batch, RowSet table) {
        return HashJoin.any(by(columns, batch), by(columns, table));
    }

    HashJoin.Matched pairs(List<Column> columns, RowSet batch, RowSet table) {
        return HashJoin.pairs(by(columns, batch), by(columns, table));
    }

    /** Reads only those parts of the table whose statistics allow a match. */
    HashJoin.Matched find(List<Column> columns, RowSet batch, TableRows table) {
        return any(
                columns,
                batch,
                batch.isEmpty() || table == TableRows.NONE
                        ? RowSet.NONE
                        : table.candidates(Sought.in(by(columns, batch))));
    }

    HashJoin.Matched identical(RowSet batch, RowSet table) {
        return HashJoin.pairs(byValues(batch), byValues(table));
    }

    /** Pairs identical rows, and then those that were copied before the table had some of its present columns. */
    HashJoin.Matched alike(RowSet batch, RowSet table) {
        HashJoin.Matched all = identical(batch, table);
        List<List<String>> groups = load.bookmark().columns();
        Map<String, Optional<Object>> blanked = new HashMap<>();
        for (int group = groups.size() - 1; group > 0; group--) {
            groups.get(group).forEach(name -> blanked.put(name, Optional.empty()));
            Side older = new Side(batch.minus(all.left()), new View(load.copiedColumns(), blanked), Map.of());
            HashJoin.Matched more = HashJoin.pairs(older, byValues(table.minus(all.right())));
            all = new HashJoin.Matched(all.left().plus(more.left()), all.right().plus(more.right()));
        }
        return all;
    }

    /** Leaves out the closed versions of a history. */
    RowSet open(RowSet table) {
        return load.settings().write() == WriteMode.HISTORY
                ? table.where(load.column(Load.IS_CURRENT), Boolean.TRUE::equals)
                : table;
    }

    /** Of all the table's rows with some keys, the last that each key has had. */
    RowSet latest(RowSet table) {
        return load.settings().listsChanges()
                ? table.minus(outranked(table, load.column(Load.CHANGE_POSITION), false))
                : open(table);
    }

    /** In a list of changes, the rows that the source has: nothing has deleted or followed them. */
    private RowSet current(RowSet changes) {
        String since = requireNonNull(load.bookmark().log()).since();
        RowSet valid = changes.where(
                load.column(Load.CHANGE_POSITION),
                position -> position != null && since.compareTo((String) position) <= 0);
        Column operation = load.column(Load.CHANGE_OPERATION);
        RowSet deletes = valid.where(operation, Change.Kind.DELETE.toString()::equals);
        RowSet rows = (key().isEmpty() ? valid : latest(valid))
                .minus(deletes)
                .minus(valid.where(operation, Change.Kind.TRUNCATE.toString()::equals));
        return key().isEmpty() ? rows.minus(identical(deletes, rows).right()) : rows;
    }

    /** Leaves out closed versions, and rows that are flagged as deleted. */
    RowSet live(RowSet table) {
        if (load.settings().listsChanges()) {
            return current(table);
        }
        return load.deleteFlag()
                .map(flag -> table.where(flag, value -> !Boolean.TRUE.equals(value)))
                .orElseGet(() -> open(table));
    }

    /** The rows of a batch that have a later version in it. Two latest versions of one key are refused. */
    RowSet superseded(RowSet batch) {
        String watermark = load.identity().watermark();
        RowSet rivals = HashJoin.repeated(by(key(), batch));
        RowSet superseded = watermark == null
                ? RowSet.NONE
                : outranked(
                        rivals,
                        load.column(watermark),
                        TextEquality.NUMERIC.equals(load.identity().equalities().get(watermark)));
        rivals = HashJoin.repeated(by(key(), rivals.minus(superseded)));
        if (!rivals.isEmpty()) {
            throw load.identity().repeatedKey(rivals.describe(key(), 1).get(0));
        }
        return superseded;
    }

    /** The rows whose key has another with a higher value in a column. */
    private RowSet outranked(RowSet rows, Column order, boolean numeric) {
        RowSet outranked = RowSet.NONE;
        RowSet rivals = rows;
        boolean ordered = true;
        for (int piece = 0; ordered && !rivals.isEmpty(); piece++) {
            WatermarkRanking ranking = new WatermarkRanking(order, numeric, piece);
            outranked = outranked.plus(HashJoin.outranked(by(key(), rivals), ranking));
            ordered = ranking.goesOn();
            rivals = ordered ? HashJoin.repeated(by(key(), rivals.minus(outranked))) : RowSet.NONE;
        }
        return outranked;
    }
}
