package io.lakeferry.connector.jdbc.write;

import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a staged row, {@code s}, and a row of the table, {@code t}, are one.
 *
 * @param columns what they then share; empty if rows are only added
 */
record RowMatch(
        Load load,
        TargetTable table,
        StagedRows staged,
        @Nullable StagedChanges changes,
        List<Column> columns) {
    /** @param referenced the copied columns to which another table refers, if there are any */
    static RowMatch of(
            Load load, TargetTable table, StagedRows staged, @Nullable StagedChanges changes, List<Column> referenced) {
        return new RowMatch(
                load,
                table,
                staged,
                changes,
                table.rows() == 0
                        ? List.of()
                        : load.replaces()
                                ? referenced
                                : identity(load).stream().map(load::column).toList());
    }

    private static List<String> identity(Load load) {
        if (load.changes() != null && load.settings().write() != WriteMode.MERGE) {
            return List.of();
        }
        if (load.settings().write().isKeyed()) {
            return load.identity().key();
        }
        return load.settings().watermark() != null && load.identity().unique()
                ? load.identity().version()
                : List.of();
    }

    boolean isEmpty() {
        return columns.isEmpty();
    }

    String condition() {
        return load.replaces() ? staged.equal(columns) : staged.same(columns) + " AND " + isRow();
    }

    /** Not a staged delete. */
    String isRow() {
        return changes == null ? "1 = 1" : changes.has(ChangeColumns.Role.ROW);
    }

    /** True of the table's rows that the source no longer has. */
    String isMissing() {
        return changes != null
                ? changes.isGone()
                : "NOT EXISTS (SELECT 1 FROM " + staged.all() + " WHERE " + condition() + ")";
    }

    /** Whether a staged row matches at most one of the table, which its primary key finds. */
    boolean primaryKeyLeads() {
        List<Column> primary = table.columns().stream()
                .filter(column -> column.declared().keyPosition() > 0)
                .toList();
        return !primary.isEmpty()
                && StagingTables.foldedKey(load).isEmpty()
                && primary.stream()
                        .allMatch(column -> Column.find(columns, column.name()).isPresent());
    }
}
