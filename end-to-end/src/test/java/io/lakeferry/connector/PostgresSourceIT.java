package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.NumberSink;
import io.lakeferry.contract.SourceContract;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresSourceIT extends SourceContract {
    static final String[] USER_TYPES = {
        "CREATE TYPE mood AS ENUM ('sad', 'über glad')",
        "CREATE TYPE pair AS (a integer, b text)",
        "CREATE DOMAIN price AS numeric(6, 2) CHECK (VALUE > 0)",
        "CREATE DOMAIN sale_price AS price",
        "CREATE DOMAIN tags AS text[]"
    };
    private static final int ROWS = 200_000;

    private final Postgres database = Postgres.newDatabase();

    @BeforeAll
    void prepare() {
        database.execute(USER_TYPES);
        // None of these may show in what arrives.
        String alter = "ALTER DATABASE " + database.value("SELECT current_database()") + " SET ";
        database.execute(
                alter + "IntervalStyle = 'sql_standard'",
                alter + "DateStyle = 'German'",
                alter + "extra_float_digits = -5",
                alter + "default_transaction_isolation = 'repeatable read'");
    }

    @Override
    protected Endpoint endpoint() {
        return database.endpoint();
    }

    @Override
    protected void execute(String... statements) {
        database.execute(statements);
    }

    @Override
    protected List<TypeCase> types() {
        return TypeCase.load("postgresql.txt");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return List.of(
                new TypeCase("numeric(10,2)", "'NaN'", "decimal(10,2)", "NaN"),
                new TypeCase("date", "'infinity'", "date", "infinity"),
                new TypeCase("timestamptz", "'-infinity'", "timestamp", "infinity"),
                new TypeCase("timestamp", "'294276-01-01'", "timestamp", "after the year"),
                new TypeCase("integer[]", "'{{1,2},{3,4}}'", "array<integer>", "several dimensions"),
                new TypeCase("integer[]", "'[0:1]={1,2}'", "array<integer>", "index 1"));
    }

    @Override
    protected String longTextType() {
        return "text";
    }

    @Test
    void randomDecimalsEqualTheServersText() {
        List<String> types = List.of("4,0", "9,3", "15,2", "18,0", "18,17", "19,4", "38,1", "38,37");
        for (String type : types) {
            int digits = Integer.parseInt(type.split(",", -1)[0]) - Integer.parseInt(type.split(",", -1)[1]);
            Preview copied = copy(new Relation.Query("""
                    select value, value::text as text from (
                        select trunc((hashint8extended(n, 1) %% 1000000000000000000 || '.' || abs(hashint8extended(n, 2)))::numeric
                            * ('1e' || (%d - 18 - n %% 23))::numeric, (n %% 40)::int - 1)::numeric(%s) as value
                        from generate_series(1::bigint, 1000) as n) as numbers""".formatted(digits, type)));

            assertThat(DirectCopy.texts(copied))
                    .hasSize(1000)
                    .allSatisfy(row -> assertThat(row.get(0)).isEqualTo(row.get(1)));
        }
    }

    @Test
    void aValueBeyondTheLimitIsRefusedByRow() {
        assertThatThrownBy(() ->
                        copy(new Relation.Query("select 7 as id, repeat(repeat('x', 1024), 256 * 1024 + 1) as body")))
                .hasMessageContainingAll("column body", "256 MiB", "id = 7");
    }

    /** Sparse pages make a table large enough to be split, with few rows. */
    private void createLargeTable() {
        execute(
                "CREATE TABLE subject (id integer, filler char(100)) WITH (fillfactor = 10)",
                "INSERT INTO subject SELECT n, '' FROM generate_series(1, " + ROWS + ") AS n");
    }

    private void read(ReadPlan plan, int split, RowSink sink) {
        source.read(plan.read(), plan.splits().get(split), sink, new Cancellation());
    }

    private void assertEveryRowOnce(IntConsumer afterSplit) {
        NumberSink sink = new NumberSink();
        try (Source.Planned planned = source.plan(ReadRequest.everything(table("subject")), 4, new Cancellation())) {
            assertThat(planned.plan().splits()).hasSizeGreaterThan(2);
            for (int split = 0; split < planned.plan().splits().size(); split++) {
                read(planned.plan(), split, sink);
                afterSplit.accept(split);
            }
        }
        assertThat(Arrays.equals(
                        sink.sortedNumbers(), LongStream.rangeClosed(1, ROWS).toArray()))
                .isTrue();
    }

    @Test
    void splitsShareOneSnapshotWhileRowsMove() {
        createLargeTable();

        assertEveryRowOnce(split -> execute(
                "UPDATE subject SET id = -id WHERE id % 7 = " + split,
                "DELETE FROM subject WHERE id % 11 = " + split,
                "INSERT INTO subject SELECT 0, '' FROM generate_series(1, 1000)",
                "VACUUM subject"));
    }

    @Test
    void aPartitionedTableIsReadThroughItsParent() {
        execute(
                "CREATE TABLE subject (id integer, filler char(100)) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF subject FOR VALUES FROM (1) TO (20000) WITH (fillfactor = 10)",
                "CREATE TABLE high (filler char(100), id integer) WITH (fillfactor = 10)",
                "ALTER TABLE subject ATTACH PARTITION high FOR VALUES FROM (20000) TO (1000000)",
                "INSERT INTO subject SELECT n, '' FROM generate_series(1, " + ROWS + ") AS n",
                "CREATE TABLE late WITH (fillfactor = 10) AS SELECT id + 1000000 AS id, filler FROM subject");

        assertEveryRowOnce(split -> {
            if (split == 0) {
                execute("ALTER TABLE subject ATTACH PARTITION late FOR VALUES FROM (1000000) TO (2000000)");
            }
        });
        assertThat(source.catalogue(new Cancellation()).tables())
                .extracting(TableName::name)
                .contains("subject")
                .doesNotContain("low");
    }

    private void awaitBlockedSession() {
        await().until(() -> !database.value("SELECT count(*) FROM pg_locks WHERE NOT granted")
                .equals("0"));
    }

    @Test
    void aSplitNeverWaitsBehindItsOwnSnapshotAndFailsWithoutIt() {
        createLargeTable();
        ReadPlan plan;
        CompletableFuture<Void> alter;
        try (Source.Planned planned = source.plan(ReadRequest.everything(table("subject")), 4, new Cancellation())) {
            plan = planned.plan();
            alter = CompletableFuture.runAsync(() -> execute("ALTER TABLE subject ALTER id SET DEFAULT 0"));
            awaitBlockedSession();

            assertThat(codeOf(() -> read(plan, 0, new NumberSink()))).isEqualTo(ErrorCode.SNAPSHOT_LOST);
        }
        alter.join();

        assertThatThrownBy(() -> read(plan, 0, new NumberSink()))
                .hasMessageContaining("no longer has the table's snapshot");
    }

    @Test
    void aTableThatIsTruncatedAndRefilledIsNeverSeenEmpty() throws SQLException {
        createLargeTable();
        try (Connection refill = database.connect();
                Statement statement = refill.createStatement()) {
            refill.setAutoCommit(false);
            statement.execute(
                    "TRUNCATE subject; INSERT INTO subject SELECT n, '' FROM generate_series(1, " + ROWS + ") AS n");
            CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> assertEveryRowOnce(split -> {}));
            awaitBlockedSession();
            refill.commit();
            reading.join();
        }
    }

    @Test
    void cancellingStopsTheStatementOnTheServer() {
        String sleeping =
                "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
        Cancellation cancellation = new Cancellation();
        ReadPlan plan = source.plan(
                        ReadRequest.everything(new Relation.Query("select 1 as id from pg_sleep(600)")),
                        1,
                        cancellation)
                .plan();
        CompletableFuture<Long> reading = CompletableFuture.supplyAsync(
                () -> source.read(plan.read(), plan.splits().get(0), new NumberSink(), cancellation));
        await().until(() -> database.value(sleeping).equals("1"));

        cancellation.cancel();

        assertThatThrownBy(reading::join).hasRootCauseInstanceOf(CancellationException.class);
        await().until(() -> database.value(sleeping).equals("0"));
    }
}
