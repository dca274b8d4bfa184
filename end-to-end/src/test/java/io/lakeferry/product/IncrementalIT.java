package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.type.Column;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Incremental jobs through the launcher. */
class IncrementalIT {
    private final Postgres database = Postgres.newDatabase();

    @TempDir
    Path directory;

    /** Each table's name, rows read and rows written. */
    private static List<String> run(Path job, String... options) throws Exception {
        Cli.Outcome outcome = Cli.call(Stream.concat(Stream.of("run", job, "--json"), Stream.of(options))
                .toArray());
        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        return outcome.run().tables().stream()
                .map(table -> table.name() + " " + table.rowsRead() + " " + table.rowsWritten())
                .toList();
    }

    private Preview table(String name) {
        return Lake.preview(directory.resolve("lake"), null, name);
    }

    @Test
    void anAppendTakesNewRowsAndNewTablesAndNothingElse() throws Exception {
        database.execute(
                "CREATE TABLE item AS SELECT n AS item_id, 'item ' || n AS name FROM generate_series(1, 59) AS n",
                "ALTER TABLE item ADD PRIMARY KEY (item_id)",
                "CREATE TABLE sales AS SELECT n AS amount, date '2024-01-01' + n / 280 AS sales_date FROM generate_series(1, 30000) AS n",
                "CREATE TABLE store AS SELECT generate_series(1, 3) AS store_id");
        String tables = """
                - {from: item, to: item, read: watermark, watermark: item_id}
                - {from: sales, to: sales, read: watermark, watermark: sales_date}
                """;
        Path job = database.writeJob(directory, "shop", tables);
        assertThat(run(job)).containsExactly("item 59 59", "sales 30000 30000");

        database.execute("INSERT INTO item VALUES (60, 'new')", "INSERT INTO sales VALUES (0, '2024-04-17')");
        assertThat(run(job)).containsExactly("item 1 1", "sales 1 1");

        database.execute(
                "UPDATE item SET name = 'edited' WHERE item_id IN (1, 60)",
                "DELETE FROM sales WHERE amount IN (1, 30000)");
        database.writeJob(
                directory, "shop", tables + "- {from: store, to: store, read: watermark, watermark: store_id}");
        assertThat(run(job)).containsExactly("item 0 0", "sales 0 0", "store 3 3");
        assertThat(Stream.of("item", "sales").map(name -> table(name).rows())).containsExactly(60L, 30_001L);
        assertThat(Cli.call("verify", job).exitCode()).isZero();

        database.execute("INSERT INTO sales VALUES (-1, '2024-02-01')");
        Cli.Outcome verified = Cli.call("verify", job, "sales");
        assertThat(verified.exitCode()).isEqualTo(1);
        assertThat(verified.out()).contains("sales: differs", "1 row missing", "amount = -1, sales_date = 2024-02-01");
        assertThat(Cli.call("run", job, "--from", "2024-02-01").exitCode()).isEqualTo(2);
        assertThat(run(job, "--only", "sales", "--from", "2024-01-31", "--to", "2024-02-01"))
                .containsExactly("sales 1 1");

        Cli.Outcome refused = Cli.call("reset", job);
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.out() + refused.err())
                .contains("sales: the next run replaces its rows", "--discard-rows", "--keep-rows");
        assertThat(Cli.call("reset", job, "sales", "--discard-rows").exitCode()).isZero();
        assertThat(run(job)).containsExactly("item 0 0", "sales 30000 30000", "store 0 0");
        assertThat(table("sales").rows()).isEqualTo(30_000);
    }

    @Test
    void twoQueriesAreMergedOnTheirIds() throws Exception {
        database.execute(
                "CREATE TABLE account AS SELECT gen_random_uuid() AS accountid, 'account ' || n AS name, timestamp '2024-01-01' + n * interval '1 hour' AS modifiedon FROM generate_series(1, 10) AS n",
                "CREATE TABLE contact AS SELECT accountid AS contactid, name, modifiedon FROM account");
        Path job = database.writeJob(directory, "crm", """
                - query: select accountid, name as "Account Name", modifiedon from account
                  to: accounts
                  read: watermark
                  watermark: modifiedon
                  write: merge
                  key: [accountid]
                - {query: select * from contact, to: contacts, read: watermark, watermark: modifiedon, write: merge, key: contactid}
                """);
        assertThat(run(job)).containsExactly("accounts 10 10", "contacts 10 10");

        database.execute("UPDATE account SET name = 'edited', modifiedon = '2024-02-01' WHERE name = 'account 3'");

        assertThat(run(job)).containsExactly("accounts 1 1", "contacts 0 0");
        assertThat(table("accounts").columns()).extracting(Column::name).contains("Account_Name");
        assertThat(table("accounts").firstRows())
                .extracting(row -> row.get(1))
                .hasSize(10)
                .contains("edited")
                .doesNotContain("account 3");
        assertThat(table("contacts").version()).isZero();
    }

    @Test
    void amongManyIdleTablesALateRowAndAnEditAreFound() throws Exception {
        IntStream.range(10, 20)
                .forEach(index -> database.execute(
                        "CREATE TABLE t" + index + " (id integer PRIMARY KEY, name text)",
                        "INSERT INTO t" + index + " VALUES (2)"));
        Path job = database.writeJob(
                directory, "many", "- {from: public.*, read: watermark, watermark: id, write: merge}");
        try (Connection slow = database.connect()) {
            slow.setAutoCommit(false);
            Scenario.execute(slow, "INSERT INTO t11 VALUES (1)");
            assertThat(Cli.call("run", job).out()).contains("note: public.t11: the source has an open transaction");
            slow.commit();
        }
        assertThat(run(job)).filteredOn(table -> !table.endsWith(" 0 0")).containsExactly("public.t11 1 1");

        database.execute("UPDATE t17 SET name = 'edited'");

        assertThat(run(job))
                .hasSize(10)
                .filteredOn(table -> !table.endsWith(" 0 0"))
                .containsExactly("public.t17 1 1");
    }

    /** The batch is 300 MB and the table twice that, and the hashes of their keys are too many to stay in memory. */
    @Test
    void aMergeOfMoreThanTheHeapHoldsSurvivesAKill() throws Exception {
        int rows = 1_200_000;
        String view =
                "CREATE OR REPLACE VIEW large AS SELECT n AS id, n % 2 * STEP AS mark, repeat(md5(n::text), 16) AS body FROM generate_series(1, "
                        + rows + ") AS n";
        Path job = database.writeJob(
                directory,
                "shop",
                "- {from: large, to: large, read: watermark, watermark: mark, write: merge, key: id}");
        Map<String, String> smallHeap = Map.of("JAVA_OPTS", "-Xmx256m -Xmn48m");
        database.execute(view.replace("STEP", "1"));
        run(job);
        database.execute(view.replace("STEP", "2"));

        Process killed = Cli.start(smallHeap, "run", job).process();
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(2))
                .until(() -> Lake.dataFiles(directory.resolve("lake/large")).stream()
                        .anyMatch(name -> name.contains("-999999-")));
        killed.destroyForcibly().waitFor();
        assertThat(table("large").rows()).isEqualTo(rows);

        Cli.Outcome merged = Cli.start(smallHeap, "run", job, "--json").finish();
        assertThat(merged.exitCode()).as(merged.err()).isZero();
        assertThat(merged.run().tables().get(0).rowsWritten()).isEqualTo(rows / 2);
        assertThat(Cli.start(smallHeap, "verify", job).finish().out())
                .contains("ok; 1,200,000 rows in the source, 1,200,000 in")
                .hasLineCount(1);
        assertThat(Lake.uncommittedFiles(directory.resolve("lake/large"))).isEmpty();
    }
}
