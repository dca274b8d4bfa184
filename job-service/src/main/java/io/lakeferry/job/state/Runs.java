package io.lakeferry.job.state;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stored runs, and their status events. */
public final class Runs {
    /** @param tables the {@code to} names that the command asked for, or null for all */
    public record Selection(
            List<TableEntry> entries,
            @Nullable TableList tablesFrom,
            @Nullable List<String> tables) {}

    private final Sql sql;
    private final Outbox outbox;

    Runs(Sql sql, Outbox outbox) {
        this.sql = sql;
        this.outbox = outbox;
    }

    public void add(Run run, Selection selection) {
        sql.update(
                "INSERT INTO run (id, job, idempotency_key, status, document, selection) VALUES (?, ?, ?, ?, ?, ?)",
                run.id(),
                run.job(),
                run.idempotencyKey(),
                run.status(),
                Json.toText(run),
                Json.toText(selection));
        outbox.add(run.event());
    }

    public void save(Run run) {
        store(run);
        outbox.add(run.event());
    }

    /** For a change that no event shows. */
    public void store(Run run) {
        sql.update("UPDATE run SET status = ?, document = ? WHERE id = ?", run.status(), Json.toText(run), run.id());
    }

    public boolean exists(String job, String idempotencyKey) {
        return sql.number("SELECT count(*) FROM run WHERE job = ? AND idempotency_key = ?", job, idempotencyKey) > 0;
    }

    public Run get(String id) {
        return sql.first("SELECT document FROM run WHERE id = ?", Sql.document(Run.class), id)
                .orElseThrow();
    }

    public Selection selection(String id) {
        return sql.first("SELECT selection FROM run WHERE id = ?", Sql.document(Selection.class), id)
                .orElseThrow();
    }

    public Optional<Run> first(String job, Status status) {
        return sql.first(
                "SELECT document FROM run WHERE job = ? AND status = ? ORDER BY arrival LIMIT 1",
                Sql.document(Run.class),
                job,
                status);
    }
}
