package io.lakeferry.connector.jdbc.write;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes the rows of a table that a staged row matches, where the two differ. */
final class MatchedRows {
    private final Session session;
    private final Load load;
    private final StagedRows staged;
    private final RowMatch match;
    private final WrittenColumns written;
    private final Referrers referrers;
    private final PastRows past;
    private final String target;

    MatchedRows(Session session, RowMatch match, WrittenColumns written, Referrers referrers, PastRows past) {
        this.session = session;
        this.load = match.load();
        this.staged = match.staged();
        this.match = match;
        this.written = written;
        this.referrers = referrers;
        this.past = past;
        this.target = referrers.target();
    }

    void closeVersions() throws SQLException {
        session.update(session.dialect()
                .update(
                        target,
                        "t",
                        staged.all(),
                        past.marks(),
                        match.condition() + " AND " + past.isOpen() + " AND " + staged.differs(compared(), List.of())));
    }

    /** Returns how many were updated. */
    long update() throws SQLException {
        refuseChangesOfReferencedValues();
        Map<String, String> values = written.values(updatable());
        String changed = match.condition() + " AND "
                + staged.differs(compared(), load.replaces() ? written.droppedAreNull() : List.of(past.isLive()));
        // With no other column to set, the change is made when the keys are completed.
        return values.isEmpty()
                ? session.count(target + " t, " + staged.all() + " WHERE " + changed)
                : session.update(session.dialect().update(target, "t", staged.all(), values, changed));
    }

    /** Another mode or key may have left several rows with one key. They give way to the staged one. Returns how many. */
    long removeDoubledKeys() throws SQLException {
        String number = "s." + StagingTables.ROW;
        if (match.primaryKeyLeads()
                || staged.mark("SELECT " + number + " FROM " + staged.all() + ", " + target + " t WHERE "
                                + match.condition() + " GROUP BY " + number + " HAVING "
                                + session.dialect().count() + " > 1")
                        == 0) {
            return 0;
        }
        String doubled = "EXISTS (SELECT 1 FROM " + staged.all() + " WHERE " + StagedRows.isMarked() + " AND "
                + match.condition() + ")";
        referrers.protect(doubled);
        return session.update(session.dialect().delete(target, "t", null, doubled));
    }

    private List<Column> compared() {
        return written.all().stream()
                .filter(column -> load.replaces()
                        || load.copiedColumns().contains(column)
                        || (load.changes() != null && load.deleteFlag().equals(Optional.of(column))))
                .toList();
    }

    /** A key's text may change its spelling. An identity is set only to have the database refuse that it changes. */
    private List<Column> updatable() throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (Column column : written.all()) {
            boolean fixed = match.columns().contains(column)
                    ? column.type() != Scalar.STRING
                    : column.declared().filling() == SqlColumn.Filling.IDENTITY
                            && !any(staged.differs(List.of(column), List.of()));
            if (!fixed && !written.waiting().contains(column)) {
                columns.add(column);
            }
        }
        return columns;
    }

    private void refuseChangesOfReferencedValues() throws SQLException {
        for (ForeignKey key : referrers.keys()) {
            List<Column> columns = written.copied(key.parentColumns());
            if (!match.columns().containsAll(columns)
                    && any(staged.differs(columns, List.of()) + " AND " + referrers.isReferredBy(key))) {
                throw Referrers.breaking(key);
            }
        }
    }

    private boolean any(String condition) throws SQLException {
        return session.exists("SELECT 1 AS one FROM " + target + " t, " + staged.all() + " WHERE " + match.condition()
                + " AND " + condition);
    }
}
