package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Dialect;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.SqlColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What staged changes from a log need beyond a merge or an insert: see {@link ChangeColumns}. */
final class StagedChanges {
    private final Session session;
    private final WriteDialect dialect;
    private final Load load;
    private final ChangeSet changes;
    private final StagedRows staged;
    private final PastRows past;
    private final String target;
    private long closed;

    StagedChanges(Session session, Load load, StagedRows staged, PastRows past, String target) {
        this.session = session;
        this.dialect = session.dialect();
        this.load = load;
        this.changes = requireNonNull(load.changes());
        this.staged = staged;
        this.past = past;
        this.target = target;
    }

    String has(ChangeColumns.Role role) {
        return staged.raw(ChangeColumns.ROLE) + " = " + role.code();
    }

    private String meets(ChangeColumns.Role role) {
        return staged.same(load.key()) + " AND " + has(role);
    }

    /** Fills in the large values that the log left out. Comes before any row of the table is changed. */
    void carryValues() throws SQLException {
        ChangeColumns own = new ChangeColumns(load);
        String table = staged.table();
        for (Column column : own.partial()) {
            String lacks = staged.raw(own.lacks(column)) + " IS NOT NULL";
            long filled = session.update(dialect.update(
                    table,
                    "s",
                    target + " t",
                    Map.of(staged.name(column), staged.present(column)),
                    lacks + " AND " + staged.hasKey(own.origin()) + " AND " + isLatest()));
            if (filled != session.count(table + " s WHERE " + lacks)) {
                throw ChangeColumns.lackingRow();
            }
        }
    }

    /** The table's row is the last that its key has had. */
    private String isLatest() {
        if (!load.settings().listsChanges()) {
            return past.isOpen();
        }
        return "NOT EXISTS (SELECT 1 FROM " + target + " later WHERE "
                + load.key().stream()
                        .map(column ->
                                "later." + session.name(column.name()) + " = " + staged.present(column) + " AND ")
                        .collect(joining())
                + position("later") + " > " + position("t") + ")";
    }

    private String position(String alias) {
        return dialect.ordered(
                alias + "." + session.name(load.column(Load.CHANGE_POSITION).name()), false);
    }

    /** True of the table's rows that the source has deleted. */
    String isGone() {
        boolean truncated = changes.truncatedAt() != null;
        return (truncated ? "NOT " : "") + "EXISTS (SELECT 1 FROM " + staged.all() + " WHERE "
                + meets(truncated ? ChangeColumns.Role.ROW : ChangeColumns.Role.DELETE) + ")";
    }

    /** The join lets the few staged rows lead to theirs, where a server would test each row of the table. */
    private @Nullable String leader() {
        return changes.truncatedAt() == null ? staged.all() : null;
    }

    private String led(String condition) {
        return leader() == null ? condition : meets(ChangeColumns.Role.DELETE) + " AND " + condition;
    }

    /** @param condition includes {@link #isGone} */
    long delete(String condition) throws SQLException {
        return session.update(dialect.delete(target, "t", leader(), led(condition)));
    }

    /**
     * Closes or flags the table's rows, and drops the staged ones that are not to be written. Returns how many rows have left the source.
     *
     * @param deletes whether rows leave the table, which the staged deletes are then still needed for
     */
    long settle(boolean deletes) throws SQLException {
        if (load.settings().listsChanges()) {
            dropKnownChanges();
            return 0;
        }
        long gone = load.settings().write() == WriteMode.HISTORY
                ? closeVersions()
                : load.deleteFlag().isEmpty()
                        ? 0
                        : session.update(dialect.update(
                                target, "t", leader(), past.marks(), led(past.isLive() + " AND " + isGone())));
        if (!deletes) {
            staged.drop(has(ChangeColumns.Role.DELETE));
        }
        return gone;
    }

    private void markIdentical(String present) throws SQLException {
        List<Column> compared = load.copiedColumns().stream()
                .filter(column -> column.declared().filling() != SqlColumn.Filling.COMPUTED)
                .toList();
        staged.markJoined(
                target + " t",
                meets(ChangeColumns.Role.ROW) + " AND " + present + " AND NOT (" + staged.differs(compared, List.of())
                        + ")");
    }

    /** A version ends when the next begins. One that the batch repeats ends when the repetition does. */
    private long closeVersions() throws SQLException {
        markIdentical(past.isOpen());
        Column from = load.column(Load.VALID_FROM);
        Column to = load.column(Load.VALID_TO);
        String replaced = meets(ChangeColumns.Role.ROW) + " AND ";
        closed = close(staged.value(from), staged.all(), replaced + "NOT " + StagedRows.isMarked())
                + close(
                        staged.value(to),
                        staged.all(),
                        replaced + StagedRows.isMarked() + " AND " + staged.raw(to) + " IS NOT NULL");
        long gone = close(staged.value(from), staged.all(), meets(ChangeColumns.Role.DELETE));
        if (changes.truncatedAt() != null) {
            gone += close(past.literal(to.fitted(changes.truncatedAt()).toString()), null, isGone());
        }
        staged.dropMarked();
        return gone;
    }

    private long close(String time, @Nullable String joined, String condition) throws SQLException {
        return session.update(
                dialect.update(target, "t", joined, past.closedAt(time), past.isOpen() + " AND " + condition));
    }

    boolean closedVersions() {
        return closed > 0;
    }

    /** Only the changes that overlap a load meet the table. */
    private void dropKnownChanges() throws SQLException {
        if (!changes.overlaps() || staged.count() == 0) {
            return;
        }
        Column operation = load.column(Load.CHANGE_OPERATION);
        Dialect words = session.database().dialect();
        String current = position("t") + " >= "
                + dialect.ordered(
                        words.textLiteral(requireNonNull(load.bookmark().log()).since()), false);
        markIdentical(current);
        staged.dropMarked();
        staged.markJoined(target + " t", staged.same(load.key()) + " AND " + current);
        staged.drop(has(ChangeColumns.Role.DELETE) + " AND NOT " + StagedRows.isMarked());
        session.update(dialect.update(
                staged.table(),
                "s",
                null,
                Map.of(staged.name(operation), SqlText.quote(Change.Kind.INSERT.toString())),
                has(ChangeColumns.Role.ROW) + " AND NOT " + StagedRows.isMarked()));
    }
}
