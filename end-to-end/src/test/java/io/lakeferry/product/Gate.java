package io.lakeferry.product;

import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.Lake;
import io.lakeferry.fixture.Postgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A view that gives many megabytes of rows and then waits, so that a test can act in the middle of a copy. */
final class Gate implements AutoCloseable {
    static final int ROWS = 50_000;

    private final Connection holder;

    Gate(Postgres database) throws SQLException {
        database.execute("""
                CREATE TABLE IF NOT EXISTS noise AS
                SELECT n AS id, (SELECT string_agg(sha512((n * 16 + part)::text::bytea), '') FROM generate_series(0, 15) AS part) AS body
                FROM generate_series(1, %1$d) AS n;
                CREATE OR REPLACE VIEW gated AS
                SELECT * FROM noise WHERE CASE WHEN id = %1$d THEN pg_advisory_xact_lock_shared(1)::text = '' ELSE true END""".formatted(ROWS));
        holder = database.connect();
        try (Statement statement = holder.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
        }
    }

    /** Returns once part of the table is staged. */
    static void awaitStaged(Path table) {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !Lake.uncommittedFiles(table).isEmpty());
    }

    /** Lets readers through. */
    @Override
    public void close() throws SQLException {
        holder.close();
    }
}
