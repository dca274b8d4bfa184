package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final List<Column> written;

    /** Those that were once copied, and are NULL from now on. */
    private final List<String> dropped;

    /** What a staged row and a row of the table share if they are one; empty if rows are only added. */
    private final List<Column> match;

    /** The columns of foreign keys whose parents are written later. */
    private final Set<Column> waiting = new LinkedHashSet<>();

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
        this.written = load.columns().stream()
                .filter(column -> column.declared().filling() != SqlColumn.Filling.COMPUTED)
                .toList();
        this.dropped = table.columns().stream()
                .filter(column -> requireNonNull(load.sql()).origins().containsKey(column.foldedName()))
                .filter(column -> Column.find(load.columns(), column.name()).isEmpty()
                        && column.declared().filling() != SqlColumn.Filling.COMPUTED)
                .map(column -> session.name(column.name()))
                .toList();
        List<String> names = changes != null && load.settings().write() != WriteMode.MERGE
                ? List.of()
                : load.settings().write().isKeyed()
                        ? load.identity().key()
                        : load.settings().watermark() != null && load.identity().unique()
                                ? load.identity().version()
                                : List.of();
        this.match = !hasRows
                ? List.of()
                : load.replaces()
                        ? referencedKey()
                        : names.stream().map(load::column).toList();
    }

    /** Empty unless another table refers to columns that are copied. */
    private List<Column> referencedKey() {
        return referrers.keys().stream()
                .map(key -> copied(key.parentColumns()))
                .filter(columns -> !columns.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** All of them, or none. */
    private List<Column> copied(List<String> names) {
        List<Column> columns = names.stream()
                .flatMap(name -> Column.find(load.columns(), name).stream())
                .toList();
        return columns.size() == names.size() ? columns : List.of();
    }

    boolean canWait(ForeignKey key) {
        return !referencedKey().isEmpty() && copied(key.childColumns()).stream().anyMatch(Column::nullable);
    }

    /** Leaves the key NULL in new rows until {@link #completeKeys}. */
    void postpone(ForeignKey key) {
        if (canWait(key)) {
            copied(key.childColumns()).stream().filter(Column::nullable).forEach(waiting::add);
        }
    }

    void prepareForJoins() throws SQLException {
        if (load.settings().write().isKeyed() && (hasRows || !load.identity().unique())) {
            staged.prepareForJoins(
                    load.identity().key().stream().map(load::column).toList());
        }
        if (!match.isEmpty()) {
            staged.prepareForJoins(match);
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
            delete(referrers.andUnreferenced(isMissing()));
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
            for (String source :
                    waiting.isEmpty() && referrers.includeItself() ? List.of(staged.table()) : staged.tables()) {
                insert(source + " s");
            }
            StagedSplit.requireSameRows(staged.count(), inserted);
            return;
        }
        changeMatched();
        String matches = matches() + " AND " + (keepsRows ? past.isOpen() : "1 = 1");
        if (dialect.hashesAntiJoins() || load.replaces() || primaryKeyLeads()) {
            insert(staged.all() + " WHERE " + isRow() + " AND NOT EXISTS (SELECT 1 FROM " + target + " t WHERE "
                    + matches + ")");
        } else {
            // A join can start from the table, and find each staged row by its index.
            staged.clearMarks();
            staged.markJoined(target + " t", matches);
            insert(staged.all() + " WHERE " + isRow() + " AND NOT " + StagedRows.isMarked());
        }
    }

    /** Marks the rows that the source lacks, and drops the staged ones that are not to be written. */
    private void thin(boolean keepsRows) throws SQLException {
        WriteMode mode = load.settings().write();
        Thinning thinning = new Thinning(session, load, staged, target);
        if (keepsRows && load.settings().deleteMissing() && !deletes()) {
            missing = session.update(
                    dialect.update(target, "t", null, past.marks(), past.isLive() + " AND " + isMissing()));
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
        List<Column> compared = written.stream()
                .filter(column -> load.replaces()
                        || load.copiedColumns().contains(column)
                        || (changes != null && load.deleteFlag().equals(Optional.of(column))))
                .toList();
        if (mode == WriteMode.HISTORY && !load.replaces()) {
            session.update(dialect.update(
                    target,
                    "t",
                    staged.all(),
                    past.marks(),
                    matches() + " AND " + past.isOpen() + " AND " + staged.differs(compared, List.of())));
        } else if (load.replaces() || mode == WriteMode.MERGE || load.reset() == Reset.KEEP_ROWS) {
            if (mode == WriteMode.MERGE && !load.replaces() && changes == null) {
                removeDoubledKeys();
            }
            refuseChangesOfReferencedValues();
            List<String> alsoWanted = load.replaces()
                    ? dropped.stream().map(name -> "t." + name + " IS NULL").toList()
                    : List.of(past.isLive());
            Map<String, String> values = values(updatable());
            String changed = matches() + " AND " + staged.differs(compared, alsoWanted);
            // With no other column to set, the change is made when the keys are completed.
            updated = values.isEmpty()
                    ? session.count(target + " t, " + staged.all() + " WHERE " + changed)
                    : session.update(dialect.update(target, "t", staged.all(), values, changed));
        }
    }

    /** A key's text may change its spelling. An identity is set only to have the database refuse that it changes. */
    private List<Column> updatable() throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (Column column : written) {
            boolean fixed = match.contains(column)
                    ? column.type() != Scalar.STRING
                    : column.declared().filling() == SqlColumn.Filling.IDENTITY
                            && !anyMatched(staged.differs(List.of(column), List.of()));
            if (!fixed && !waiting.contains(column)) {
                columns.add(column);
            }
        }
        return columns;
    }

    private boolean anyMatched(String condition) throws SQLException {
        return session.exists(
                "SELECT 1 AS one FROM " + target + " t, " + staged.all() + " WHERE " + matches() + " AND " + condition);
    }

    /** Whether a staged row matches at most one of the table, which its primary key finds. */
    private boolean primaryKeyLeads() {
        List<Column> primary = table.columns().stream()
                .filter(column -> column.declared().keyPosition() > 0)
                .toList();
        return !primary.isEmpty()
                && StagingTables.foldedKey(load).isEmpty()
                && primary.stream()
                        .allMatch(column -> Column.find(match, column.name()).isPresent());
    }

    /** Another mode or key may have left several rows with one key. They give way to the staged one. */
    private void removeDoubledKeys() throws SQLException {

        String number = "s." + StagingTables.ROW;
        if (!primaryKeyLeads()
                && staged.mark("SELECT " + number + " FROM " + staged.all() + ", " + target + " t WHERE " + matches()
                                + " GROUP BY " + number + " HAVING " + dialect.count() + " > 1")
                        > 0) {
            String doubled = "EXISTS (SELECT 1 FROM " + staged.all() + " WHERE " + StagedRows.isMarked() + " AND "
                    + matches() + ")";
            referrers.protect(doubled);
            removed += session.update(dialect.delete(target, "t", null, doubled));
        }
    }

    private void refuseChangesOfReferencedValues() throws SQLException {
        for (ForeignKey key : referrers.keys()) {
            List<Column> columns = copied(key.parentColumns());
            if (!match.containsAll(columns)
                    && anyMatched(staged.differs(columns, List.of()) + " AND " + referrers.isReferredBy(key))) {
                throw Referrers.breaking(key);
            }
        }
    }

    private Map<String, String> values(Collection<Column> columns) {
        Map<String, String> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(session.name(column.name()), staged.value(column)));
        dropped.forEach(name -> values.put(name, "NULL"));
        return values;
    }

    private void insert(String from) throws SQLException {
        Map<String, String> values = values(written);
        waiting.forEach(column -> values.put(session.name(column.name()), "NULL"));
        inserted += dialect.insert(
                session.connection(),
                target,
                String.join(", ", values.keySet()),
                "SELECT " + String.join(", ", values.values()) + " FROM " + from,
                written.stream()
                        .filter(column -> column.declared().filling() == SqlColumn.Filling.IDENTITY)
                        .map(Column::name)
                        .toList());
    }

    /** Step 3, once all parents are there. */
    void completeKeys() throws SQLException {
        if (waiting.isEmpty()) {
            return;
        }
        staged.table();
        session.update(dialect.update(
                target,
                "t",
                staged.all(),
                values(waiting),
                staged.equal(referencedKey()) + " AND " + staged.differs(List.copyOf(waiting), List.of())));
        if (deletes()) {
            Map<String, String> nulls =
                    waiting.stream().collect(toMap(column -> session.name(column.name()), column -> "NULL"));
            session.update(dialect.update(target, "t", null, nulls, isMissing()));
        }
    }

    /** Step 4, children first: the rows that others referred to. */
    void removeRest() throws SQLException {
        if (deletes() && !referrers.isEmpty() && !match.isEmpty()) {
            referrers.protect(isMissing());
            delete(isMissing());
        }
        if (load.replaces() && !match.isEmpty() && session.count(target) != staged.count()) {
            throw ErrorCode.DUPLICATE_KEY.exception(
                    "several rows have the same "
                            + match.stream().map(Column::name).collect(joining(", ")) + ", to which other tables refer",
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

    private String matches() {
        return load.replaces() ? staged.equal(match) : staged.same(match) + " AND " + isRow();
    }

    private String isRow() {
        return changes == null ? "1 = 1" : changes.has(ChangeColumns.Role.ROW);
    }

    private String isMissing() {
        return changes != null
                ? changes.isGone()
                : "NOT EXISTS (SELECT 1 FROM " + staged.all() + " WHERE " + matches() + ")";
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
                all.rows() - count - superseded,
                superseded,
                missing,
                count == 0 ? 0 : (long) ((double) bytes * (double) count / (double) all.rows()),
                committed);
    }
}
