package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.LogContract;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresLogIT extends LogContract {
    @Override
    protected TestDatabase newSource() {
        Postgres database = Postgres.newLoggedDatabase();
        database.execute(PostgresSourceIT.USER_TYPES);
        return database;
    }

    @Override
    protected List<TypeCase> types() {

        return TypeCase.load("postgresql.txt");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return List.of(
                new TypeCase("numeric(9,2)", "'NaN'", "", "NaN or infinity"),
                new TypeCase("timestamptz", "'-infinity'", "", "infinity"),
                new TypeCase("integer[]", "'{{1},{2}}'", "", "several dimensions"));
    }

    @Override
    protected void loseLog() {
        assertThat(job.log().release(new Cancellation())).isPresent();
    }

    @Test
    void aTableWithoutAReplicaIdentityIsNeverPublished() throws IOException {
        job.entry("read: cdc, write: append")
                .sql("CREATE TABLE subject (n integer)", "INSERT INTO subject VALUES (1), (1)");
        assertThat(job.refusal()).contains("ALTER TABLE \"public\".\"subject\" REPLICA IDENTITY FULL;");
        assertThat(source.rows("SELECT tablename FROM pg_publication_tables")).isEmpty();

        job.sql("ALTER TABLE subject REPLICA IDENTITY FULL").run();
        job.sql("UPDATE subject SET n = 2 WHERE ctid = '(0,1)'").run();
        assertThat(rowsBy("change_position", "change_operation", "n"))
                .containsExactly("load 1", "load 1", "delete 1", "insert 2");
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void anOrdinaryLoginIsToldJustWhatItsDbaMustRun() {
        String user = TestDatabase.newName();
        source.execute(TABLE, "CREATE ROLE " + user + " LOGIN PASSWORD 'x'", "GRANT SELECT ON subject TO " + user);
        assertThat(assertFollowsOnceTheDbaHasActed(user, "publication: given")).hasSize(3);
    }

    @Test
    void aServerWithoutALogicalLogSaysSo() {
        try (Scenario plain = new Scenario(Postgres.newDatabase(), directory, DirectCopy.delta(directory))) {
            assumeTrue(!Boolean.getBoolean("lakeferry.containers"));
            assertThat(plain.entry("read: cdc").sql(TABLE).refusal()).contains("ALTER SYSTEM SET wal_level = logical;");
        }
    }

    @Test
    void aTransactionThatWroteBeforeTheTableWasPublishedIsNotLost() throws Exception {
        job.entry("from: other, read: cdc")
                .sql("CREATE TABLE other (id integer PRIMARY KEY)", TABLE)
                .stage();
        try (Connection early = job.begin("INSERT INTO subject VALUES (1, 'early')")) {
            CompletableFuture<Outcome> load = CompletableFuture.supplyAsync(job.entry("read: cdc, write: append")::run);
            await().until(() ->
                    source.rows("SELECT tablename FROM pg_publication_tables").contains("subject"));
            early.commit();
            load.join();
        }
        job.run();

        assertThat(job.rows("id", "change_operation")).containsExactly("1 load");
    }

    @Test
    void partitionsAreFollowedAndOneThatBringsRowsIsLoaded() throws IOException {
        follow(
                        "",
                        "CREATE TABLE subject (id integer PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF subject FOR VALUES FROM (0) TO (10)",
                        "INSERT INTO subject VALUES (1), (2)")
                .sql(
                        "CREATE TABLE high PARTITION OF subject FOR VALUES FROM (10) TO (20)",
                        "UPDATE subject SET id = 11 WHERE id = 1")
                .run();
        assertThat(job.notes()).isEmpty();
        assertThat(job.rows()).containsExactly("11", "2");

        for (String hidden : List.of(
                "CREATE TABLE old AS SELECT 21 AS id; ALTER TABLE old ALTER id SET NOT NULL; ALTER TABLE subject ATTACH PARTITION old FOR VALUES FROM (20) TO (30)",
                "TRUNCATE low",
                "DROP TABLE high")) {
            job.sql(hidden).run();
            assertThat(job.verify()).as(hidden).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE subject RENAME name TO title",
                "ALTER TABLE subject DROP name, ADD name varchar(20)",
                "ALTER TABLE subject ALTER name TYPE varchar(20) USING upper(name)",
                "ALTER TABLE subject ADD n integer DEFAULT 1; ALTER TABLE subject ALTER n DROP DEFAULT",
                "ALTER TABLE subject ADD n float DEFAULT random(); ALTER TABLE subject ALTER n DROP DEFAULT",
                "ALTER PUBLICATION lakeferry DROP TABLE subject; UPDATE subject SET name = 'unseen'; ALTER PUBLICATION lakeferry ADD TABLE subject",
                "DROP TABLE subject; " + TABLE
            })
    void aChangeThatTheLogDoesNotShowReloadsAMirror(String hidden) throws IOException {
        assertReloadsAMirror(hidden);
    }

    @Test
    void aGeneratedColumnIsRefusedUnlessItIsLeftOut() {
        job.entry("read: cdc")
                .sql(
                        "CREATE TABLE subject (id integer PRIMARY KEY, twice integer GENERATED ALWAYS AS (2 * id) STORED, n integer)");
        assertThat(job.refusal()).contains("generated columns: twice");

        job.entry("read: cdc, columns: {twice: {skip: true}}").run();
        job.sql("INSERT INTO subject (id, n) VALUES (1, 5)").run();
        assertThat(job.rows()).containsExactly("1 5");
    }

    @Test
    void aValueOfFiftyMegabytesAndAnArrayOutliveAnUpdate() throws IOException {
        follow(
                        "partitionBy: n, deletionVectors: true, columnMapping: true",
                        "CREATE TABLE subject (id text PRIMARY KEY, n integer, data bytea, numbers integer[])")
                .sql(
                        "INSERT INTO subject SELECT 'k', 0, repeat('large', 10000000)::bytea, array_agg(hashint4(n)) FROM generate_series(1, 9000) AS n")
                .run();
        job.sql("UPDATE subject SET n = 1, id = 'moved'").run();

        assertThat(job.verify()).isEmpty();
    }

    @Test
    void aFirstLoadDoesNotDeleteTheRowsOfOthers() {
        job.entry("write: append")
                .sql(TABLE, "INSERT INTO subject VALUES (1, 'a')")
                .run();

        assertThat(job.entry("read: cdc").refusal()).contains("--discard-rows");
    }
}
