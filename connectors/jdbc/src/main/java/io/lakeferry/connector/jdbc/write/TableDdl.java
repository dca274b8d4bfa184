package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Creates a load's table, or adds and widens its columns. */
final class TableDdl {
    private final Session session;
    private final Load load;
    private final TableName table;
    private final List<Column> primaryKey;
    private final List<List<Column>> indexes = new ArrayList<>();

    TableDdl(Session session, Load load, TableName table) {
        this.session = session;
        this.load = load;
        this.table = table;
        WriteMode write = load.settings().write();
        List<Column> key = load.identity().key().stream()
                .map(load::column)
                .sorted(Comparator.comparingInt(column -> column.declared().keyPosition()))
                .toList();
        String watermark = load.identity().watermark();
        // An append or a history holds several rows with one key.
        boolean once = write == WriteMode.APPEND
                ? watermark != null
                        && load.identity().unique()
                        && load.identity().key().contains(watermark)
                : write != WriteMode.HISTORY;
        this.primaryKey = once && key.stream().noneMatch(Column::nullable) ? key : List.of();
        if ((write.isKeyed() || (load.settings().listsChanges() && !key.isEmpty())) && primaryKey.isEmpty()) {
            indexes.add(key);
        }
        if (watermark != null
                && (key.isEmpty()
                        || !key.get(0).name().equals(watermark)
                        || (primaryKey.isEmpty() && indexes.isEmpty()))) {
            indexes.add(List.of(load.column(watermark)));
        }
    }

    void create() throws SQLException {
        List<Column> indexed = Stream.concat(
                        primaryKey.stream(), indexes.stream().flatMap(List::stream))
                .distinct()
                .toList();
        session.execute(session.dialect()
                .createTable(
                        session.name(table),
                        load.columns().stream()
                                        .map(column -> definition(column, indexed))
                                        .collect(joining(", "))
                                + (primaryKey.isEmpty() || session.dialect().hasTransactionalDdl()
                                        ? ""
                                        : ", " + keyConstraint())));
    }

    private String keyConstraint() {
        return primaryKey.stream()
                .map(column -> session.name(column.name()))
                .collect(joining(", ", "PRIMARY KEY (", ")"));
    }

    private String definition(Column column, List<Column> indexed) {
        return session.name(column.name()) + " " + session.dialect().declaration(column, load.columns(), indexed)
                + (column.nullable() ? " NULL" : " NOT NULL");
    }

    /** Quicker once the rows are in. */
    void createIndexes() throws SQLException {
        if (!primaryKey.isEmpty() && session.dialect().hasTransactionalDdl()) {
            session.execute("ALTER TABLE " + session.name(table) + " ADD " + keyConstraint());
        }
        for (List<Column> index : indexes) {
            session.execute("CREATE INDEX lakeferry_"
                    + Json.digest(List.of(table, load.token(), indexes.indexOf(index)))
                    + " ON " + session.name(table) + " ("
                    + index.stream()
                            .map(column -> session.dialect().indexed(session.name(column.name()), column))
                            .collect(joining(", "))
                    + ")");
        }
    }

    /** Returns whether there was anything to do. */
    boolean follow(List<Column> present) throws SQLException {
        boolean changed = false;
        for (Column column : load.columns()) {
            if (Column.find(present, column.name()).isEmpty()) {
                session.execute("ALTER TABLE " + session.name(table) + " ADD " + definition(column, List.of()));
                changed = true;
            }
        }
        for (Column column : requireNonNull(load.sql()).altered()) {
            session.dialect()
                    .alter(
                            session.connection(),
                            table,
                            Column.find(present, column.name()).orElseThrow(),
                            column);
            changed = true;
        }
        return changed;
    }
}
