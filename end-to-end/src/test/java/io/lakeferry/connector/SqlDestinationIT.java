package io.lakeferry.connector;

import static io.lakeferry.contract.DestinationContract.APPEND;
import static io.lakeferry.contract.DestinationContract.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.contract.DestinationContract;
import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of all destinations, and what tables in a database add to it. The driver alone reads the results. */
@ParameterizedClass
@EnumSource(Vendor.class)
class SqlDestinationIT extends DestinationContract {
    private static final TableName SALES = new TableName(null, "sales");

    private final Vendor vendor;
    private TestDatabase database;

    SqlDestinationIT(Vendor vendor) {
        this.vendor = vendor;
    }

    @Override
    protected Destination emptyDestination() {
        database = vendor.emptyDestination();
        return DestinationConnector.find(database.endpoint());
    }

    @Override
    protected TableName table() {
        return SALES;
    }

    @Override
    protected int uncommitted() {
        return database.stagingTables().size();
    }

    private void sql(String... statements) {
        database.execute(Stream.of(statements).map(database::translate).toArray(String[]::new));
    }

    private String identity() {
        return switch (vendor) {
            case POSTGRESQL -> "GENERATED ALWAYS AS IDENTITY";
            case MARIADB -> "AUTO_INCREMENT";
            case SQL_SERVER -> "IDENTITY";
        };
    }

    @Test
    void anOverwriteKeepsTheTableItsViewsAndItsIdentityValues() {
        sql(
                "CREATE TABLE sales (id integer " + identity()
                        + " PRIMARY KEY, name varchar(9) DEFAULT 'unnamed', own integer DEFAULT 7 NOT NULL)",
                "CREATE UNIQUE INDEX by_name ON sales (name)",
                "CREATE VIEW names AS SELECT id, name, own FROM sales",
                "INSERT INTO sales (name) VALUES ('theirs')");
        String rows = "* from (values (0, 'a'), (50, null)) as t (id, name)";

        assertThatThrownBy(() -> write(rows, TableSettings.DEFAULT))
                .hasMessageContaining("rows that this job did not write");
        write(rows, OVERWRITE);
        write(rows, TableSettings.DEFAULT);
        sql("INSERT INTO sales (name) VALUES ('next')");

        assertThat(database.rows("SELECT * FROM names")).containsExactly("0 a 7", "50 <null> 7", "51 next 7");
        assertThatThrownBy(() -> write(rows, TableSettings.DEFAULT))
                .hasMessageContaining("rows that this job did not write");
        assertThatThrownBy(() -> write("* from (values (1, 'a'), (2, 'a')) as t (id, name)", OVERWRITE))
                .hasMessageContaining("break a key or constraint");
        assertThat(database.rows("SELECT id FROM sales")).containsExactly("0", "50", "51");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            numeric(5,1) | 1.25                                                 | a number
            smallint     | 40000                                                | a number
            varchar(3)   | 'abc '                                               | text of this length
            date         | timestamp '2024-01-01 10:00:00'                      | a time
            timestamp    | cast('2024-01-01 00:00:00.0000001' as timestamp(7))  | cutTimes
            timestamp    | timestamp with time zone '2024-01-01 00:00:00+02'    | cutTimes
            """)
    void aValueThatTheColumnWouldChangeIsRefusedByName(String type, String value, String message) {
        sql("CREATE TABLE sales (id integer, amount " + type + ")");

        assertThatThrownBy(() -> write("7 as id, " + value + " as amount", OVERWRITE))
                .hasMessageContainingAll("column amount", "id = 7", message);
        assertThat(uncommitted()).isZero();
    }

    @Test
    void aColumnThatCouldNotTakeTheValuesIsRefused() {
        sql("CREATE TABLE sales (id integer, required integer NOT NULL)");

        assertThatThrownBy(() -> write("'007' as id, 1 as required", OVERWRITE))
                .hasMessageContainingAll("column id", "the source gives string");
        assertThatThrownBy(() -> write("1 as id", OVERWRITE)).hasMessageContaining("NOT NULL column required");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Order Details",
                "a]b",
                "a\"b",
                "a`b",
                "a.b",
                "select",
                "größe",
                "../x",
                "100%",
                "a'b?",
                "a_[b",
                "x; drop table y"
            })
    void aNameIsNeverReadAsSql(String name) {
        assumeFalse(
                name.contains("\"") && database instanceof SqlServer server && server.isBabelfish(),
                "its OBJECT_ID misreads a doubled quote");
        SqlText standard = new SqlText("\"");
        Relation query = new Relation.Query("select 7 as " + standard.identifier(name));

        copier.copy(query, new TableName(null, name), APPEND);
        copier.copy(query, new TableName(null, name), APPEND);

        assertThat(database.rows("SELECT " + standard.identifier(name) + " FROM " + standard.identifier(name)))
                .containsExactly("7", "7");
    }

    @Test
    void aMissingSchemaIsCreated() {
        String schema = TestDatabase.newName();

        copier.copy(new Relation.Query("select 7 as id"), new TableName(schema, "sales"), OVERWRITE);

        assertThat(database.rows("SELECT id FROM " + schema + ".sales")).containsExactly("7");
    }

    @Test
    void aDroppedTableLoadsAfreshButNotFromAnOlderLoad() {
        write("1 as id", APPEND);
        DirectCopy.Staged stale = stage("2 as id", APPEND);
        sql("DROP TABLE sales");

        assertThatThrownBy(() -> copier.commit(stale)).hasMessageContaining("dropped during the run");
        write("3 as id", APPEND);

        assertThat(rows()).containsExactly("3");
        assertThat(uncommitted()).isZero();
    }

    @Test
    void racingCommitsLoseNoRow() {
        List<CompletableFuture<Void>> racers = Stream.of("a", "b", "c")
                .map(name -> CompletableFuture.runAsync(() -> appendFiveRows(name), work -> new Thread(work).start()))
                .toList();

        racers.forEach(CompletableFuture::join);

        assertThat(database.rows("SELECT id FROM sales")).hasSize(15).doesNotHaveDuplicates();
        assertThat(uncommitted()).isZero();
    }

    /** A rival's commit may also drop the table that is being staged. */
    private void appendFiveRows(String name) {
        for (int done = 0, tries = 0; done < 5; tries++) {
            DirectCopy.Staged staged = null;
            try {
                staged = stage("'" + name + done + "' as id", APPEND);
                copier.commit(staged);
                done++;
            } catch (LakeferryException e) {
                assertThat(tries).as(e.getMessage()).isLessThan(200);
                if (staged != null) {
                    destination.abort(staged.load());
                }
            }
        }
    }

    @Test
    void aSplitThatIsStagedAgainJoinsTheOthersOnce() {
        Load load = stage("1 as id", APPEND).load();
        try (Source.Planned planned = copier.source()
                .plan(ReadRequest.everything(new Relation.Query("select 2 as id")), 1, new Cancellation())) {
            ReadPlan plan = planned.plan();
            ReadPlan twice = new ReadPlan(
                    plan.read(),
                    List.of("all", "all"),
                    null,
                    plan.identity(),
                    "",
                    null,
                    null,
                    null,
                    List.of(),
                    null,
                    0);
            destination.stage(load, 1, 1).close();

            destination.commit(load, List.of(new StagedSplit(0, 1, 1, 1, 0), copier.stageSplit(twice, load, 1, 2)));
        }

        assertThat(rows()).containsExactly("1", "2");
        assertThat(uncommitted()).isZero();
    }
}
