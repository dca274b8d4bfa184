package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.NumberSink;
import io.lakeferry.contract.Scenario;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.SqlServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads from a database that keeps no row versions, where a scan can miss or repeat a row that an update moves. */
@EnabledIf(SqlServer.IS_AVAILABLE)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlServerLockingIT {
    private SqlServer database;
    private Endpoint endpoint;
    private Source source;

    @BeforeAll
    void createDatabase() {
        database = SqlServer.newDatabase();
        endpoint = new LockingStandIn().endpoint(database);
        if (!database.isBabelfish()) {
            new SqlServer("master")
                    .execute("ALTER DATABASE " + database.name()
                            + " SET READ_COMMITTED_SNAPSHOT OFF WITH ROLLBACK IMMEDIATE");
        }
        database.execute(
                "CREATE TABLE keyed (id bigint NOT NULL PRIMARY KEY, n bigint, note ntext)",
                "CREATE TABLE heap (id bigint, n bigint, note ntext)",
                "CREATE VIEW seen AS SELECT id, n, note FROM keyed",
                "INSERT INTO keyed VALUES (1, 10, N'a'), (2, 20, N'b')",
                "INSERT INTO heap SELECT * FROM keyed");
        source = SourceConnector.find(endpoint);
    }

    @AfterAll
    void close() {
        source.close();
    }

    /** A few rows have all left the server before the first arrives, so the writer waits for no lock. */
    private long read(String from, String... meanwhile) {
        Relation relation =
                from.contains(" ") ? new Relation.Query(from) : new Relation.Table(new TableName("dbo", from));
        ReadPlan plan = source.plan(ReadRequest.everything(relation), 1, new Cancellation())
                .plan();
        RowSink writing = new RowSink() {
            @Override
            public ColumnSink column(int index) {
                return new NumberSink();
            }

            @Override
            public void endRow() {
                database.execute(meanwhile);
            }
        };
        return source.read(plan.read(), plan.splits().get(0), writing, new Cancellation());
    }

    @Test
    void aTableIsReadAlongItsKeyWhateverIsUpdated() {
        assertThat(read("keyed", "UPDATE keyed SET n = n + 1")).isEqualTo(2);
        assertThat(LockingStandIn.lastIndex()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            heap                                     | UPDATE heap SET n = n + 1
            heap                                     | UPDATE heap SET note = N'changed' WHERE id = 1
            seen                                     | UPDATE keyed SET n = n + 1
            select id, n, getdate() as at from keyed | UPDATE keyed SET n = n + 1 WHERE id = 2
            """)
    void anythingElseArrivesOnlyIfItKeepsStill(String from, String update) {
        assertThat(read(from)).isEqualTo(2);
        assertThatThrownBy(() -> read(from, update))
                .hasMessageContaining("ALLOW_SNAPSHOT_ISOLATION")
                .isInstanceOfSatisfying(
                        LakeferryException.class,
                        failure -> assertThat(failure.problem().code()).isEqualTo(ErrorCode.SNAPSHOT_LOST));
    }

    @Test
    void aWindowIsReadAlongAnIndexInWhichOnlyTheWatermarkMovesARow(@TempDir Path directory) {
        database.execute(
                "CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, mark integer, status integer)",
                "CREATE INDEX by_mark_and_status ON subject (mark, status)",
                "INSERT INTO subject VALUES (1, 1, 0)");
        try (Scenario job = new Scenario(endpoint, directory).entry("read: watermark, watermark: mark, lookback: 0s")) {
            job.run();
            String byKey = LockingStandIn.lastIndex();
            assertThat(job.sql("INSERT INTO subject VALUES (2, 2, 0)").written())
                    .isEqualTo(1);
            assertThat(LockingStandIn.lastIndex()).isNotEmpty().isEqualTo(byKey);
            job.sql("CREATE INDEX alone ON subject (mark)", "INSERT INTO subject VALUES (3, 3, 0)")
                    .run();
            assertThat(LockingStandIn.lastIndex()).startsWith("alone");
            assertThat(job.rows("id")).containsExactly("1", "2", "3");
        }
    }
}
