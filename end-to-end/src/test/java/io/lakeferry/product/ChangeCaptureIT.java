package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.Lake;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.event.LogReport;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that follow a log, through the launcher. */
class ChangeCaptureIT {
    private static final String ACKNOWLEDGED =
            "SELECT lpad(to_hex((confirmed_flush_lsn - '0/0')::bigint), 16, '0') FROM pg_replication_slots WHERE database = current_database()";

    private final Postgres database = Postgres.newLoggedDatabase();

    @TempDir
    Path directory;

    private static RunReport run(int exitCode, Path job, String... options) throws Exception {
        Cli.Outcome outcome = Cli.call(Stream.concat(Stream.of("run", job, "--json"), Stream.of(options))
                .toArray());
        assertThat(outcome.exitCode()).as(outcome.err()).isEqualTo(exitCode);
        return outcome.run();
    }

    /** Each table's name, and its rows read, written and deleted. */
    private static List<String> counts(RunReport run) {
        return run.tables().stream()
                .map(table ->
                        table.name() + " " + table.rowsRead() + " " + table.rowsWritten() + " " + table.rowsDeleted())
                .toList();
    }

    private Preview table(String name) {
        return Lake.preview(directory.resolve("lake"), null, name);
    }

    @Test
    void aJobMixesModesTakesNewTablesAndTellsTheSourceAtOnce() throws Exception {
        database.execute(
                "CREATE TABLE item (id integer PRIMARY KEY, name text)",
                "INSERT INTO item SELECT n, 'item' FROM generate_series(1, 59) AS n",
                "CREATE TABLE sales AS SELECT generate_series(1, 100) AS id",
                "CREATE TABLE store (id integer PRIMARY KEY)",
                "INSERT INTO store VALUES (1)");
        String tables = """
            - {from: item, to: item, read: cdc}
            - {from: item, to: versions, read: cdc, write: history}
            - {from: sales, to: sales, read: watermark, watermark: id}
            - {from: sales, to: copy}
            """;
        Path job = database.writeJob(directory, "shop", tables);
        assertThat(Cli.call("validate", job).out()).contains("reads all rows, and then follows the log");
        assertThat(database.rows(ACKNOWLEDGED + " UNION ALL SELECT pubname FROM pg_publication"))
                .as("what validate set up")
                .isEmpty();
        assertThat(counts(run(0, job)))
                .containsExactly("item 59 59 0", "versions 59 59 0", "sales 100 100 0", "copy 100 100 0");

        database.execute(
                "UPDATE item SET name = 'edited' WHERE id = 1",
                "DELETE FROM item WHERE id = 2",
                "INSERT INTO sales VALUES (101)");
        database.writeJob(directory, "shop", tables + "- {from: store, to: store, read: cdc}");
        RunReport second = run(0, job);
        assertThat(counts(second))
                .containsExactly("item 2 1 1", "versions 2 1 1", "sales 1 1 0", "copy 101 101 0", "store 1 1 0");
        assertThat(database.rows("SELECT tablename FROM pg_publication_tables")).containsExactly("item", "store");

        database.execute("INSERT INTO store VALUES (2)");
        String before = database.value(ACKNOWLEDGED);
        assertThat(counts(run(0, job, "--only", "item"))).containsExactly("item 0 0 0");
        assertThat(database.value(ACKNOWLEDGED))
                .as("after a run of some tables")
                .isEqualTo(before);
        LogReport log = run(0, job).tables().get(4).log();
        assertThat(database.value(ACKNOWLEDGED))
                .isEqualTo(log.position())
                .isEqualTo(table("item").position().bookmark().log().at());
        assertThat(log.retainedBytes()).isNotNull();
        assertThat(Cli.call("verify", job).exitCode()).isZero();

        assertThat(Cli.call("release", job).out()).contains("Dropped the replication slot lakeferry_");
        assertThat(database.rows(ACKNOWLEDGED)).isEmpty();
    }

    @Test
    void aFailingTableHoldsTheLogUpToTheLimitAndStopsNoOther() throws Exception {
        database.execute(
                "CREATE TABLE good (id integer PRIMARY KEY, text text)",
                "CREATE TABLE bad (id integer PRIMARY KEY, day date)");
        Path job = database.writeJob(
                directory,
                "shop",
                "{url: ./lake}",
                "cdc: {maxRetainedLog: 20MB}\ndefaults: {read: cdc}\ntables: [{from: good, to: good}, {from: bad, to: bad}]");
        run(0, job);

        database.execute("INSERT INTO bad VALUES (1, 'infinity'), (2, '2024-01-01')", "INSERT INTO good VALUES (0)");
        assertThat(counts(run(1, job))).containsExactly("good 1 1 0", "bad 0 0 0");
        database.execute("DELETE FROM bad WHERE id = 1");
        assertThat(counts(run(0, job))).containsExactly("good 0 0 0", "bad 3 1 0");

        database.execute(
                "INSERT INTO bad VALUES (1, 'infinity')",
                "INSERT INTO good SELECT n, repeat('x', 1000) FROM generate_series(1, 25000) AS n");
        assertThat(run(1, job).tables().get(1).notes()).anyMatch(note -> note.contains("detached"));
        assertThat(database.value(ACKNOWLEDGED))
                .isEqualTo(table("good").position().bookmark().log().at());
        database.execute("DELETE FROM bad WHERE id = 1");
        assertThat(run(1, job).tables().get(1).error().describe()).contains("detached", "lakeferry reset");

        assertThat(Cli.call("reset", job, "bad").exitCode()).isZero();
        assertThat(counts(run(0, job))).containsExactly("good 0 0 0", "bad 1 1 0");
    }

    @Test
    void aLongLogIsAppliedInRoundsOfWholeTransactionsToLinkedTables() throws Exception {
        Postgres destination = Postgres.newDatabase();
        String[] tables = {
            "CREATE TABLE parent (id integer PRIMARY KEY)",
            "CREATE TABLE child (id integer PRIMARY KEY, parent integer NOT NULL REFERENCES parent ON DELETE CASCADE)"
        };
        database.execute(tables);
        destination.execute(tables);
        Path job = database.writeJob(directory, "shop", destination.yaml(), "tables: [{from: public.*, read: cdc}]");
        run(0, job);
        for (int start = 0; start < 20_000; start += 1000) {
            database.execute(
                    "INSERT INTO parent SELECT generate_series(%1$d, %1$d + 999); INSERT INTO child SELECT id, id FROM parent WHERE id >= %1$d; DELETE FROM parent WHERE id < %1$d AND id %% 1000 = %1$d / 1000"
                            .formatted(start));
        }

        assertThat(Cli.start(Map.of("JAVA_OPTS", "-Dlakeferry.round-bytes=50000"), "run", job)
                        .finish()
                        .exitCode())
                .isZero();
        assertThat(destination.rows("TABLE child")).isEqualTo(database.rows("TABLE child"));
        assertThat(destination.rows("SELECT DISTINCT xmin::text FROM child"))
                .as("commits")
                .hasSizeBetween(4, 20);
        assertThat(destination.rows("SELECT id / 1000 FROM child GROUP BY 1 HAVING count(DISTINCT xmin::text) > 1"))
                .as("divided transactions")
                .isEmpty();
    }

    @Test
    void aContinuousJobCommitsAndAcknowledgesUntilItIsStopped() throws Exception {
        database.execute("CREATE TABLE item (id integer PRIMARY KEY)");
        Path job = database.writeJob(
                directory,
                "shop",
                "{url: ./lake}",
                "schedule: {continuous: true}\ntables: [{from: item, to: item, read: cdc}]");
        run(0, job, "--once");

        Cli command = Cli.start(Map.of(), "run", job);
        try {
            for (int id = 1; id <= 2; id++) {
                int rows = id;
                database.execute("INSERT INTO item VALUES (" + id + ")");
                await().atMost(Duration.ofMinutes(1)).until(() -> table("item").rows() == rows);
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> database.value(ACKNOWLEDGED)
                            .equals(table("item").position().bookmark().log().at()));
            Checkout.signal(command.process(), "INT");
            assertThat(command.finish().exitCode()).isEqualTo(130);
        } finally {
            command.process().destroyForcibly();
        }
    }
}
