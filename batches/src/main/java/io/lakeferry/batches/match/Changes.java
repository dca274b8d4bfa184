package io.lakeferry.batches.match;

import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import java.util.List;
import java.util.Objects;

/**
 * What a load does to its table. Rows of the batch are in {@code added}, or counted; the other sets are of the table.
 *
 * @param replaced rows that give way to an added one
 * @param missing rows that the source no longer has
 * @param closed where a log tells when they ended, copies of the versions that do, with that time
 */
public record Changes(RowSet added, RowSet replaced, RowSet missing, RowSet closed, long unchanged, long superseded) {
    public static Changes of(Load load, RowSet batch, TableRows table, Scratch scratch) {
        if (load.changes() != null) {
            return new LogChanges(load, batch, table, scratch).find();
        }
        RowMatcher matcher = new RowMatcher(load);
        if (load.settings().write().isKeyed()) {
            return merged(load, matcher, batch, table);
        }
        if (load.settings().watermark() == null) {
            return new Changes(batch, RowSet.NONE, RowSet.NONE, RowSet.NONE, 0, 0);
        }
        return appended(load, matcher, batch, table);
    }

    /** Adds the versions that the table lacks. Without a key, a version is all the values of a row. */
    private static Changes appended(Load load, RowMatcher matcher, RowSet batch, TableRows table) {
        HashJoin.Matched near = matcher.find(matcher.version(), batch, table);
        boolean refreshes = load.reset() == Reset.KEEP_ROWS;
        // Where several rows may share a version, their values tell which of them are known.
        boolean oneToOne =
                load.identity().unique() && near.left().size() == near.right().size();
        HashJoin.Matched same = refreshes
                ? matcher.identical(near.left(), near.right())
                : oneToOne ? near : matcher.alike(near.left(), near.right());
        RowSet leftInBatch = near.left().minus(same.left());
        RowSet leftInTable = near.right().minus(same.right());
        HashJoin.Matched edited = load.identity().key().isEmpty()
                ? refreshes ? matcher.alike(leftInBatch, leftInTable) : HashJoin.Matched.NONE
                : matcher.pairs(matcher.version(), leftInBatch, leftInTable);
        RowSet known = refreshes ? same.left() : same.left().plus(edited.left());
        return new Changes(
                batch.minus(known),
                refreshes ? edited.right() : RowSet.NONE,
                RowSet.NONE,
                RowSet.NONE,
                known.size(),
                0);
    }

    private static Changes merged(Load load, RowMatcher matcher, RowSet batch, TableRows table) {
        RowSet superseded = matcher.superseded(batch);
        RowSet latest = batch.minus(superseded);
        // A row with another watermark has changed, so whole rows are compared only where it is the same.
        HashJoin.Matched near = matcher.find(matcher.version(), latest, table);
        HashJoin.Matched same = matcher.identical(near.left(), matcher.live(near.right()));
        RowSet known = same.left().plus(undatedOlderVersions(load, matcher, latest.minus(same.left()), table));
        RowSet added = latest.minus(known);
        // A read of everything also clears the extra rows that another key or mode has left under an unchanged key.
        RowSet sameKey = load.identity().watermark() == null
                ? near.right()
                : matcher.find(matcher.key(), load.readsAll() ? added.plus(same.left()) : added, table)
                        .right();
        RowSet replaced = matcher.open(sameKey.minus(same.right()));
        RowSet missing = load.settings().deleteMissing()
                ? matcher.live(table.candidates(List.of()).minus(same.right()).minus(replaced))
                : RowSet.NONE;
        long knownEarlier = matcher.any(matcher.key(), superseded, known).left().size();
        return new Changes(
                added, replaced, missing, RowSet.NONE, known.size() + knownEarlier, superseded.size() - knownEarlier);
    }

    /**
     * Rows without a watermark are in every read. Where a key may have several rows, such a one must not replace a later
     * one just because that has left the window.
     */
    private static RowSet undatedOlderVersions(Load load, RowMatcher matcher, RowSet batch, TableRows table) {
        String watermark = load.identity().watermark();
        if (watermark == null || load.identity().unique() || load.readsAll() || table == TableRows.NONE) {
            return RowSet.NONE;
        }
        RowSet undated = batch.where(load.column(watermark), Objects::isNull);
        RowSet dated = matcher.live(matcher.find(matcher.key(), undated, table).right())
                .where(load.column(watermark), Objects::nonNull);
        return matcher.any(matcher.key(), undated, dated).left();
    }
}
