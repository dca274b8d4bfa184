package io.lakeferry.connector.jdbc.write;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies one load to its table, in steps between which linked tables take theirs. A table that others refer to is never
 * emptied: an overwrite changes it row by row, and deletes only what nothing refers to.
 */
final class TableWrite {
    private final Session session;
    private final WriteDialect dialect;
    private final Load load;
    private final TargetTable table;
    private final StagedRows staged;
    private final String target;
    private final Referrers referrers;
    private final PastRows past;
    private final @Nullable StagedChanges changes;
    private final boolean hasRows;
    private final WrittenColumns written;
    private final RowMatch match;

    private final long adopted;

    private long superseded;
    private long updated;
    private long inserted;
    private long missing;
    private long removed;

    /**
     * @param name under which the table is written
     * @param adopted rows of the load that are in it already, and not among the staged ones
     */
    TableWrite(
            Session session,
            Load load,
            TargetTable table,
            TableName name,
            StagedRows staged,
            List<ForeignKey> referrers,
            long adopted) {
        this.adopted = adopted;
        this.session = session;
        this.dialect = session.dialect();
        this.load = load;
        this.table = table;
        this.staged = staged;
        this.target = session.name(name);
        this.referrers = new Referrers(session, target, referrers);
        this.past = new PastRows(session, load, table);
        this.hasRows = table.rows() > 0;
        this.changes = load.changes() == null ? null : new StagedChanges(session, load, staged, past, target);
        this.written = new WrittenColumns(session, load, table, staged);
        this.match = RowMatch.of(load, table, staged, changes, referencedKey());
    }

    /** Empty unless another table refers to columns that are copied. */
    private List<Column> referencedKey() {
        return referrers.keys().stream()
                .map(key -> written.copied(key.parentColumns()))
                .filter(columns -> !columns.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    boolean canWait(ForeignKey key) {
        return !referencedKey().isEmpty()
                && written.copied(key.childColumns()).stream().anyMatch(Column::nullable);
    }

    /** Leaves the key NULL in new rows until {@link #completeKeys}. */
    void postpone(ForeignKey key) {
        if (canWait(key)) {
            written.copied(key.childColumns()).stream().filter(Column::nullable).forEach(written::postpone);
        }
    }

    void prepareForJoins() throws SQLException {
        if (load.settings().write().isKeyed() && (hasRows || !load.identity().unique())) {
            staged.prepareForJoins(
                    load.identity().key().stream().map(load::column).toList());
        }
        if (!match.isEmpty()) {
            staged.prepareForJoins(match.columns());
        } else if (hasRows && !load.replaces() && load.identity().watermark() != null) {
            staged.prepareForJoins(List.of(load.column(load.identity().watermark())));
        }
    }

    /** Step 1, children first. What goes now frees the values of unique columns. */
    void removeUnreferenced() throws SQLException {
        if (changes != null) {
            changes.carryValues();
        }
        if (!match.isEmpty()) {
            staged.table();
        }
        if (deletes() && match.isEmpty()) {
            referrers.protect("1 = 1");
            delete("1 = 1");
        } else if (deletes() && !referrers.includeItself()) {
            delete(referrers.andUnreferenced(match.isMissing()));
        }
    }

    /** Step 2, parents first. */
    void write() throws SQLException {
        boolean keepsRows = hasRows && !load.replaces();
        if (changes == null) {
            thin(keepsRows);
        } else {
            missing += changes.settle(deletes());
        }
        if (match.isEmpty()) {
            for (String source : written.waiting().isEmpty() && referrers.includeItself()
                    ? List.of(staged.table())
                    : staged.tables()) {
                inserted += written.insert(target, source + " s");
            }
            StagedSplit.requireSameRows(staged.count(), inserted);
            return;
        }
        changeMatched();
        String matches = match.condition() + " AND " + (keepsRows ? past.isOpen() : "1 = 1");
        if (dialect.hashesAntiJoins() || load.replaces() || match.primaryKeyLeads()) {
            inserted += written.insert(
                    target,
                    staged.all() + " WHERE " + match.isRow() + " AND NOT EXISTS (SELECT 1 FROM " + target + " t WHERE "
                            + matches + ")");
        } else {
            // A join can start from the table, and find each staged row by its index.
            staged.clearMarks();
            staged.markJoined(target + " t", matches);
            inserted += written.insert(
                    target, staged.all() + " WHERE " + match.isRow() + " AND NOT " + StagedRows.isMarked());
        }
    }

    /** Marks the rows that the source lacks, and drops the staged ones that are not to be written. */
    private void thin(boolean keepsRows) throws SQLException {
        WriteMode mode = load.settings().write();
        Thinning thinning = new Thinning(session, load, staged, target);
        if (keepsRows && load.settings().deleteMissing() && !deletes()) {
            missing = session.update(
                    dialect.update(target, "t", null, past.marks(), past.isLive() + " AND " + match.isMissing()));
        }
        if (mode.isKeyed() && staged.count() > 0) {
            superseded = thinning.dropSuperseded(keepsRows ? past.isOpen() : null);
        }
        if (keepsRows && mode.isKeyed()) {
            thinning.dropUndatedOlderVersions(past.isLive());
        } else if (keepsRows && load.settings().watermark() != null && match.isEmpty()) {
            thinning.dropKnownVersions();
        }
    }

    private void changeMatched() throws SQLException {
        WriteMode mode = load.settings().write();
        MatchedRows matched = new MatchedRows(session, match, written, referrers, past);
        if (mode == WriteMode.HISTORY && !load.replaces()) {
            matched.closeVersions();
        } else if (load.replaces() || mode == WriteMode.MERGE || load.reset() == Reset.KEEP_ROWS) {
            if (mode == WriteMode.MERGE && !load.replaces() && changes == null) {
                removed += matched.removeDoubledKeys();
            }
            updated = matched.update();
        }
    }

    /** Step 3, once all parents are there. */
    void completeKeys() throws SQLException {
        List<Column> waiting = written.waiting();
        if (waiting.isEmpty()) {
            return;
        }
        staged.table();
        session.update(dialect.update(
                target,
                "t",
                staged.all(),
                written.values(waiting),
                staged.equal(referencedKey()) + " AND " + staged.differs(waiting, List.of())));
        if (deletes()) {
            session.update(dialect.update(target, "t", null, written.nullsForWaiting(), match.isMissing()));
        }
    }

    /** Step 4, children first: the rows that others referred to. */
    void removeRest() throws SQLException {
        if (deletes() && !referrers.isEmpty() && !match.isEmpty()) {
            referrers.protect(match.isMissing());
            delete(match.isMissing());
        }
        if (load.replaces() && !match.isEmpty() && session.count(target) != staged.count()) {
            throw ErrorCode.DUPLICATE_KEY.exception(
                    "several rows have the same "
                            + match.columns().stream().map(Column::name).collect(joining(", "))
                            + ", to which other tables refer",
                    "Correct the source, or copy a query that picks one of them.");
        }
    }

    private void delete(String condition) throws SQLException {
        long rows = changes == null
                ? session.update(dialect.delete(target, "t", null, condition))
                : changes.delete(condition);
        removed += rows;
        missing += load.replaces() ? 0 : rows;
    }

    /** Whether rows that the source lacks leave the table. */
    private boolean deletes() {
        return hasRows
                && (load.replaces()
                        || (load.settings().deleteMissing() && !load.settings().keepsOldRows()));
    }

    long rowsAfter() {
        return table.rows() + adopted + inserted - removed;
    }

    boolean changedRows() {
        return updated + inserted + missing + removed > 0
                || load.replaces()
                || (changes != null && changes.closedVersions());
    }

    Outcome outcome(StagedLoad all, boolean committed) {
        long count = adopted + (load.replaces() ? staged.count() : Math.min(staged.count(), updated + inserted));
        long bytes = all.splits().stream().mapToLong(StagedSplit::bytes).sum();
        return new Outcome(
                count,
                load.replaces() ? 0 : Math.min(count, updated),
                all.rows() - count - superseded,
                superseded,
                missing,
                0,
                count == 0 ? 0 : (long) ((double) bytes * (double) count / (double) all.rows()),
                committed);
    }
}
