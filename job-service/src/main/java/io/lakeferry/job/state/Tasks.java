package io.lakeferry.job.state;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import io.lakeferry.messaging.protocol.Task;
import io.lakeferry.server.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Stored tasks. Whenever a lease begins, or ends without its holder's reply, the workers are told. */
public final class Tasks {
    private static final String SELECT =
            "SELECT id, attempt, run_id, table_index, kind, state, worker, loader, since, rows_read, pinned, pool, loader_pool FROM task WHERE ";
    private static final String OF_TABLE = "run_id = ? AND table_index = ?";

    private final Sql sql;
    private final Outbox outbox;

    Tasks(Sql sql, Outbox outbox) {
        this.sql = sql;
        this.outbox = outbox;
    }

    public void add(TableKey table, Task task) {
        add(table, task, null);
    }

    public void add(TableKey table, Task task, @Nullable Address pinned) {
        add(table, task, pinned, null);
    }

    public void addProbe(TableKey probe, Task task, Instant expires) {
        add(probe, task, null, expires);
    }

    private void add(TableKey table, Task task, @Nullable Address pinned, @Nullable Instant expires) {
        TaskRow.Kind kind = task instanceof Task.ForLoader
                ? TaskRow.Kind.LOAD
                : task instanceof Task.ReadSplit ? TaskRow.Kind.READ : TaskRow.Kind.EXTRACT;
        SealedEndpoint reached =
                task instanceof Task.ForLoader load ? load.destination() : ((Task.ForExtractor) task).source();
        sql.update(
                "INSERT INTO task (id, run_id, table_index, kind, state, attempt, since, rows_read, document, pinned, pool, loader_pool, expires) VALUES (?, ?, ?, ?, 'WAITING', 0, 0, 0, ?, ?, ?, ?, ?)",
                UUID.randomUUID(),
                table.runId(),
                table.index(),
                kind,
                Json.toText(task),
                pinned,
                requireNonNullElse(reached.pool(), ""),
                task instanceof Task.ReadSplit read
                        ? requireNonNullElse(read.target().destination().pool(), "")
                        : "",
                expires);
    }

    /** Those whose caller has gone without removing them. */
    public void removeExpiredProbes(Instant now) {
        sql.list(SELECT + "expires < ?", Tasks::row, now).forEach(task -> removeAll(task.table()));
    }

    /** Whether no worker has taken it yet. */
    public boolean isUntouched(TableKey table) {
        return sql.number(
                        "SELECT count(*) FROM task WHERE " + OF_TABLE + " AND attempt > 0",
                        table.runId(),
                        table.index())
                == 0;
    }

    public long countWaiting() {
        return sql.number("SELECT count(*) FROM task WHERE state = 'WAITING'");
    }

    public Optional<TaskRow> find(UUID id) {
        return sql.first(SELECT + "id = ?", Tasks::row, id);
    }

    public List<TaskRow> leased() {
        return sql.list(SELECT + "state IN ('LEASED', 'HELD')", Tasks::row);
    }

    /** The oldest waiting tasks of each kind and pool, so that those without workers do not hold up the others; and all probes. */
    public List<TaskRow> due(long clock, int limit) {
        return sql.list("""
                SELECT * FROM (
                    SELECT id, attempt, run_id, table_index, kind, state, worker, loader, since, rows_read, pinned, pool, loader_pool, expires, arrival,
                        row_number() OVER (PARTITION BY kind, pinned, pool, loader_pool ORDER BY arrival) AS place
                    FROM task WHERE state = 'WAITING' AND since <= ?) AS waiting
                WHERE place <= ? OR expires IS NOT NULL ORDER BY arrival""", Tasks::row, clock, limit);
    }

    /** Starts the next attempt, unless the task has been removed since it was listed. */
    public void lease(TaskRow task, Address worker, @Nullable Address loader, long clock) {
        Lease lease = new Lease(task.lease().task(), task.lease().attempt() + 1);
        sql.first("SELECT document FROM task WHERE id = ?", Sql.document(Task.class), lease.task())
                .ifPresent(content -> {
                    outbox.add(worker, new Order.Assign(lease, content, loader));
                    sql.update(
                            "UPDATE task SET state = 'LEASED', attempt = ?, worker = ?, loader = ?, since = ? WHERE id = ?",
                            lease.attempt(),
                            worker,
                            loader,
                            clock,
                            lease.task());
                });
    }

    public void renew(TaskRow task, long rowsRead, long clock) {
        sql.update(
                "UPDATE task SET since = ?, rows_read = ? WHERE id = ?",
                clock,
                rowsRead,
                task.lease().task());
    }

    public void hold(TaskRow task) {
        sql.update("UPDATE task SET state = 'HELD' WHERE id = ?", task.lease().task());
    }

    public void complete(TaskRow task, Result result) {
        sql.update(
                "UPDATE task SET state = 'DONE', worker = NULL, loader = NULL, document = '', rows_read = ?, result = ? WHERE id = ?",
                result instanceof Result.SplitCopied copied ? copied.rowsRead() : 0,
                Json.toText(result),
                task.lease().task());
    }

    public void requeue(TaskRow task, long notBefore) {
        revoke(task);
        sql.update(
                "UPDATE task SET state = 'WAITING', worker = NULL, loader = NULL, since = ?, rows_read = 0 WHERE id = ?",
                notBefore,
                task.lease().task());
    }

    public void postpone(TableKey table, long notBefore) {
        sql.update(
                "UPDATE task SET since = ? WHERE " + OF_TABLE + " AND state = 'WAITING'",
                notBefore,
                table.runId(),
                table.index());
    }

    /** One that is done. */
    public void remove(TaskRow task) {
        sql.update("DELETE FROM task WHERE id = ?", task.lease().task());
    }

    public void removeAll(TableKey table) {
        sql.list(SELECT + OF_TABLE + " AND worker IS NOT NULL", Tasks::row, table.runId(), table.index())
                .forEach(this::revoke);
        sql.update("DELETE FROM task WHERE " + OF_TABLE, table.runId(), table.index());
    }

    private void revoke(TaskRow task) {
        task.holders().forEach(holder -> outbox.add(holder, new Order.Revoke(task.lease())));
    }

    public boolean anyOpen(TableKey table) {
        return sql.number(
                        "SELECT count(*) FROM task WHERE " + OF_TABLE + " AND (state = 'WAITING' OR state = 'LEASED')",
                        table.runId(),
                        table.index())
                > 0;
    }

    /** Those that wait for linked tables have no task, and so take no place from others. */
    public int countBusyTables(String runId) {
        return (int)
                sql.number("SELECT count(DISTINCT table_index) FROM task WHERE run_id = ? AND table_index >= 0", runId);
    }

    public <T extends Result> List<T> results(TableKey table, Class<T> type) {
        return sql
                .list(
                        "SELECT result FROM task WHERE " + OF_TABLE + " AND result IS NOT NULL ORDER BY arrival",
                        Sql.document(Result.class),
                        table.runId(),
                        table.index())
                .stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    public long rowsRead(TableKey table) {
        return sql.number(
                "SELECT coalesce(sum(rows_read), 0) FROM task WHERE " + OF_TABLE, table.runId(), table.index());
    }

    private static TaskRow row(ResultSet row) throws SQLException {
        return new TaskRow(
                new Lease(UUID.fromString(row.getString(1)), row.getInt(2)),
                new TableKey(row.getString(3), row.getInt(4)),
                TaskRow.Kind.valueOf(row.getString(5)),
                TaskRow.State.valueOf(row.getString(6)),
                address(row.getString(7)),
                address(row.getString(8)),
                row.getLong(9),
                row.getLong(10),
                address(row.getString(11)),
                row.getString(12),
                row.getString(13));
    }

    private static @Nullable Address address(@Nullable String text) {
        return text == null ? null : Address.parse(text);
    }
}
