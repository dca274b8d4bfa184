package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** At each mark, reads the net changes of all tables in one snapshot, and hands them over as one transaction. */
final class TrackingReading implements ChangeLog.Reading {
    private final Database database;
    private final LogListener listener;
    private final Map<TableName, Long> versions = new HashMap<>();
    private final Cancellation closed = new Cancellation();
    /** The listener may block until the mark's caller has gone on. */
    private final ExecutorService polls = Executors.newSingleThreadExecutor();

    TrackingReading(Database database, Map<TableName, LogPosition> tables, LogListener listener) {
        this.database = database;
        this.listener = listener;
        tables.forEach((table, position) -> versions.put(table, LogPosition.number(position.at())));
    }

    @Override
    public String mark(boolean patient, Cancellation cancellation) {
        long version =
                database.inTransaction(cancellation, connection -> Statements.number(connection, TrackingLog.VERSION));
        polls.execute(() -> {
            try {
                database.inTransaction(closed, this::poll);
            } catch (RuntimeException | OutOfMemoryError e) {
                listener.failed(Problem.of(e));
            }
        });
        return LogPosition.spell(version);
    }

    private long poll(Connection connection) throws SQLException {
        int isolation = connection.getTransactionIsolation();
        connection.rollback();
        connection.setTransactionIsolation(ISQLServerConnection.TRANSACTION_SNAPSHOT);
        long version = Statements.number(connection, TrackingLog.VERSION);
        Instant time = ServerLog.now(connection);
        for (Map.Entry<TableName, Long> table : versions.entrySet()) {
            if (!TrackingLog.reaches(connection, table.getKey(), table.getValue())) {
                listener.hidden(table.getKey(), null, TrackingLog.EXPIRED);
            } else if (table.getValue() < version) {
                read(connection, table.getKey(), table.getValue());
                table.setValue(version);
            }
        }
        connection.rollback();
        connection.setTransactionIsolation(isolation);
        listener.commit(LogPosition.spell(version), time, 0);
        return version;
    }

    private void read(Connection connection, TableName table, long since) throws SQLException {
        SqlText sql = TransactSql.SQL;
        List<SourceColumn> columns = SqlServerColumns.of(connection, new Relation.Table(table));
        List<String> names = columns.stream().map(SourceColumn::name).toList();
        List<String> key = columns.stream()
                .filter(SourceColumn::key)
                .map(column -> sql.identifier(column.name()))
                .toList();
        // The table has the key's present spelling; of a deleted row, only the change has it.
        String list = columns.stream()
                .map(column -> {
                    String name = sql.identifier(column.name());
                    return SqlServerTypes.selected(
                            column.key() ? "coalesce(source." + name + ", changed." + name + ")" : "source." + name,
                            column.declared().type());
                })
                .collect(joining(", "));
        Statements.query(
                connection,
                "SELECT CASE WHEN source." + key.get(0) + " IS NULL THEN 'D' ELSE changed.SYS_CHANGE_OPERATION END, "
                        + list
                        + " FROM CHANGETABLE(CHANGES " + sql.table(table) + ", " + since + ") AS changed LEFT JOIN "
                        + sql.table(table) + " AS source ON "
                        + key.stream()
                                .map(name -> "source." + name + " = changed." + name)
                                .collect(joining(" AND ")),
                rows -> {
                    while (rows.next()) {
                        String operation = rows.getString(1);
                        byte[][] values = new byte[columns.size()][];
                        for (int index = 0; index < values.length; index++) {
                            values[index] = LogValues.read(rows, index + 2, columns.get(index));
                        }
                        listener.change(
                                table,
                                operation.equals("D")
                                        ? new Change(Change.Kind.DELETE, names, values, null)
                                        : new Change(
                                                operation.equals("I") ? Change.Kind.INSERT : Change.Kind.UPDATE,
                                                names,
                                                null,
                                                values));
                    }
                    return true;
                });
    }

    @Override
    public void close() {
        closed.cancel();
        polls.shutdownNow();
    }
}
