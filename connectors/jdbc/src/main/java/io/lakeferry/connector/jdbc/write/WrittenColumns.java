package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.SqlColumn;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns of a table that a load sets, and their values in the staged row. */
final class WrittenColumns {
    private final Session session;
    private final Load load;
    private final StagedRows staged;
    private final List<Column> all;
    /** Those that were once copied, and are NULL from now on. */
    private final List<String> dropped;
    /** The columns of foreign keys whose parents are written later. */
    private final Set<Column> waiting = new LinkedHashSet<>();

    WrittenColumns(Session session, Load load, TargetTable table, StagedRows staged) {
        this.session = session;
        this.load = load;
        this.staged = staged;
        this.all = load.columns().stream().filter(WrittenColumns::isSettable).toList();
        this.dropped = table.columns().stream()
                .filter(column -> requireNonNull(load.sql()).origins().containsKey(column.foldedName()))
                .filter(column -> Column.find(load.columns(), column.name()).isEmpty() && isSettable(column))
                .map(column -> session.name(column.name()))
                .toList();
    }

    private static boolean isSettable(Column column) {
        return column.declared().filling() != SqlColumn.Filling.COMPUTED;
    }

    List<Column> all() {
        return all;
    }

    /** All of them, or none. */
    List<Column> copied(List<String> names) {
        List<Column> columns = names.stream()
                .flatMap(name -> Column.find(load.columns(), name).stream())
                .toList();
        return columns.size() == names.size() ? columns : List.of();
    }

    /** Leaves it NULL in new rows, and as it is in the others. */
    void postpone(Column column) {
        waiting.add(column);
    }

    List<Column> waiting() {
        return List.copyOf(waiting);
    }

    List<String> droppedAreNull() {
        return dropped.stream().map(name -> "t." + name + " IS NULL").toList();
    }

    /** By the columns' identifiers. */
    Map<String, String> values(List<Column> columns) {
        Map<String, String> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(session.name(column.name()), staged.value(column)));
        dropped.forEach(name -> values.put(name, "NULL"));
        return values;
    }

    Map<String, String> nullsForWaiting() {
        return waiting.stream().collect(toMap(column -> session.name(column.name()), column -> "NULL"));
    }

    /** @param from staged rows, with any conditions */
    long insert(String target, String from) throws SQLException {
        Map<String, String> values = values(all);
        values.putAll(nullsForWaiting());
        return session.dialect()
                .insert(
                        session.connection(),
                        target,
                        String.join(", ", values.keySet()),
                        "SELECT " + String.join(", ", values.values()) + " FROM " + from,
                        all.stream()
                                .filter(column -> column.declared().filling() == SqlColumn.Filling.IDENTITY)
                                .map(Column::name)
                                .toList());
    }
}
