package io.lakeferry.batches.match;

import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.destination.Comparison;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import java.util.ArrayList;
import java.util.List;

/** Compares all rows of a source with a table, and judges the differences by the table's mode. */
public final class Differences {
    private static final int EXAMPLES = 10;

    private final Load load;
    private final RowMatcher matcher;
    private final List<Comparison.Difference> found = new ArrayList<>();

    private Differences(Load load) {
        this.load = load;
        this.matcher = new RowMatcher(load);
    }

    public static Comparison between(Load load, RowSet source, TableRows table) {
        return new Differences(load).compare(source, table.candidates(List.of()));
    }

    private Comparison compare(RowSet allSource, RowSet allTable) {
        WriteMode write = load.settings().write();
        boolean appends = write == WriteMode.APPEND && !load.settings().listsChanges();
        RowSet source = write.isKeyed() ? allSource.minus(matcher.superseded(allSource)) : allSource;
        RowSet table = matcher.live(allTable);
        HashJoin.Matched same = appends ? matcher.alike(source, table) : matcher.identical(source, table);
        RowSet onlySource = source.minus(same.left());
        RowSet onlyTable = table.minus(same.right());

        // An append keeps each version as a row of its own, and leaves it alone when the source edits it.
        List<Column> identity = appends ? matcher.version() : matcher.key();
        boolean hasKey = !matcher.key().isEmpty();
        RowSet doubled = hasKey
                ? RowSet.NONE
                : HashJoin.any(matcher.byValues(onlyTable), matcher.byValues(same.left()))
                        .left();
        HashJoin.Matched changed = identity.isEmpty()
                ? HashJoin.Matched.NONE
                : matcher.pairs(identity, onlySource, onlyTable.minus(doubled));
        RowSet surplus = onlyTable.minus(changed.right());
        if (hasKey) {
            doubled = matcher.any(identity, surplus, source).left();
            doubled = doubled.plus(HashJoin.repeated(matcher.by(identity, surplus.minus(doubled))));
        }

        add(Comparison.Kind.MISSING, onlySource.minus(changed.left()), true);
        add(Comparison.Kind.CHANGED, changed.left(), !appends);
        // A full read that appends adds the rows again on every run.
        add(Comparison.Kind.DOUBLED, doubled, !appends || load.settings().watermark() != null);
        add(
                Comparison.Kind.EXTRA,
                surplus.minus(doubled),
                write == WriteMode.OVERWRITE
                        || load.settings().deleteMissing()
                        || load.settings().listsChanges());
        return new Comparison(source.size(), table.size(), found);
    }

    private void add(Comparison.Kind kind, RowSet rows, boolean fault) {
        if (!rows.isEmpty()) {
            List<Column> names = matcher.key().isEmpty() ? load.copiedColumns() : matcher.key();
            found.add(new Comparison.Difference(kind, rows.size(), fault, rows.describe(names, EXAMPLES)));
        }
    }
}
