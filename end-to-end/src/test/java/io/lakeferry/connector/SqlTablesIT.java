package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How tables in a database are made and follow their source, and what stops when others change them. */
@ParameterizedClass
@EnumSource(Vendor.class)
class SqlTablesIT {
    private final Vendor vendor;
    private TestDatabase database;
    private Scenario job;

    SqlTablesIT(Vendor vendor) {
        this.vendor = vendor;
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        database = vendor.emptyDestination();
        job = new Scenario(Vendor.POSTGRESQL.emptySource(), directory, DestinationConnector.find(database.endpoint()))
                .sql(
                        "CREATE TABLE subject (name varchar(3) NOT NULL, id integer, amount numeric(5,2) NOT NULL, PRIMARY KEY (id, name))",
                        "INSERT INTO subject VALUES ('a', 1, 1.5), ('A', 1, 2)");
    }

    @AfterEach
    void close() {
        if (job != null) {
            job.close();
        }
    }

    private List<String> described(String columns, String view) {
        return database.rows("SELECT " + columns + " FROM information_schema." + view
                + " WHERE table_name = 'target' AND table_schema = '" + database.schema() + "'");
    }

    @Test
    void aNewTableHasTheLengthsNullabilityAndKeyOfItsSource() {
        job.entry("read: full").sql("ALTER TABLE subject ADD note varchar(20)").run();

        assertThat(described("column_name, is_nullable, coalesce(character_maximum_length, numeric_scale)", "columns"))
                .containsExactly("amount NO 2", "id NO 0", "name NO 3", "note YES 20");
        assertThat(described("ordinal_position, column_name", "key_column_usage"))
                .containsExactly("1 id", "2 name");
    }

    @ParameterizedTest
    @ValueSource(strings = {"overwrite", "append", "merge", "history"})
    void addedWidenedAndDroppedColumnsFollow(String write) {
        assumeFalse(
                database instanceof SqlServer server && server.isBabelfish(),
                "its ALTER COLUMN takes neither NULL nor COLLATE");
        job.entry("write: " + write)
                .sql("ALTER TABLE subject ADD label varchar(2) DEFAULT 'x' NOT NULL, ADD n integer DEFAULT 1 NOT NULL")
                .run();

        job.sql(
                        "ALTER TABLE subject ALTER label TYPE varchar(9), ALTER n TYPE bigint, ALTER n DROP NOT NULL, DROP amount, ADD added date",
                        "INSERT INTO subject VALUES ('b', 2, 'longer', 5000000000, '2024-01-01'), ('c', 3, 'x', NULL, NULL)")
                .run();

        assertThat(database.rows("SELECT label, n, amount, added FROM target WHERE id > 1"))
                .containsExactly("longer 5000000000 <null> 2024-01-01", "x <null> <null> <null>");
        assertThat(job.notes()).contains("label widens", "n widens");
        assertThat(job.sql("ALTER TABLE subject ALTER n TYPE text").refusal()).contains("column n", "the source gives");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"DELETE FROM target", "DELETE FROM target WHERE id = 1", "UPDATE target SET id = 0 WHERE id = 2"
            })
    void aTableThatWasEmptiedOrPutBackStopsAWatermark(String change) {
        job.entry("read: watermark, watermark: id")
                .sql("INSERT INTO subject VALUES ('b', 2, 0)")
                .run();
        database.execute(change);

        assertThat(job.refusal()).contains("--keep-rows");
        job.reset(Reset.KEEP_ROWS);
        job.run();
        assertThat(job.rows("id", "name")).contains("1 A", "1 a", "2 b").doesNotHaveDuplicates();
    }

    @Test
    void theNextRunRemovesWhatACrashedOneStagedEvenIfItHasNothingNew() {
        job.entry("write: merge").run();
        job.stage();
        assertThat(database.stagingTables()).hasSize(1);

        assertThat(job.written()).isZero();

        assertThat(database.stagingTables()).isEmpty();
    }

    @Test
    void aTableIsNotItsOwnDestination(@TempDir Path directory) {
        Endpoint same = database.endpoint();
        database.execute("CREATE TABLE target (id integer)", "INSERT INTO target VALUES (1)");

        try (Scenario own = new Scenario(
                database,
                directory,
                DestinationConnector.find(new Endpoint(
                        "", same.url().replace("127.0.0.1", "localhost"), same.user(), same.password(), "/")))) {
            assertThat(own.entry("from: " + database.schema() + ".target, write: overwrite")
                            .refusal())
                    .contains("its own destination");
        }
    }

    @Test
    void deltasOptionsAndViewsAreRefused() {
        assertThat(job.entry("partitionBy: id").refusal()).contains("are for Delta tables");
        database.execute("CREATE VIEW target AS SELECT 1 AS id");
        assertThat(job.entry("write: overwrite").refusal()).contains("is a view");
    }
}
