package io.lakeferry.job.state;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.Status;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.server.database.Sql;
import java.util.List;

/** The stored tables of runs, and their status events. */
public final class Tables {
    private final Sql sql;
    private final Outbox outbox;
    private final Secrets secrets;

    Tables(Sql sql, Outbox outbox, Secrets secrets) {
        this.secrets = secrets;
        this.sql = sql;
        this.outbox = outbox;
    }

    public void add(Run run, TableRun table) {
        sql.update(
                "INSERT INTO run_table (run_id, table_index, status, document) VALUES (?, ?, ?, ?)",
                run.id(),
                table.index(),
                table.status(),
                Json.toText(table));
        outbox.add(table.event(run, secrets));
    }

    public void save(Run run, TableRun table, boolean publish) {
        sql.update(
                "UPDATE run_table SET status = ?, document = ? WHERE run_id = ? AND table_index = ?",
                table.status(),
                Json.toText(table),
                run.id(),
                table.index());
        if (publish) {
            outbox.add(table.event(run, secrets));
        }
    }

    public TableRun get(TableKey key) {
        return sql.first(
                        "SELECT document FROM run_table WHERE run_id = ? AND table_index = ?",
                        Sql.document(TableRun.class),
                        key.runId(),
                        key.index())
                .orElseThrow();
    }

    public List<TableRun> withStatus(String runId, Status status, int limit) {
        // Ordered by the whole index, as H2 would otherwise sort all matching rows.
        return sql.list(
                "SELECT document FROM run_table WHERE run_id = ? AND status = ? ORDER BY run_id, status, table_index LIMIT ?",
                Sql.document(TableRun.class),
                runId,
                status,
                limit);
    }

    public List<TableRun> all(String runId) {
        return sql.list(
                "SELECT document FROM run_table WHERE run_id = ? ORDER BY table_index",
                Sql.document(TableRun.class),
                runId);
    }

    public int countRunning(String runId) {
        return (int)
                sql.number("SELECT count(*) FROM run_table WHERE run_id = ? AND status = ?", runId, Status.RUNNING);
    }
}
