package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DestinationContract;
import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that refer to each other in the destination. */
@ParameterizedClass
@EnumSource(Vendor.class)
class ForeignKeysIT {
    private final Vendor vendor;
    private TestDatabase database;
    private DirectCopy copier;

    ForeignKeysIT(Vendor vendor) {
        this.vendor = vendor;
    }

    @BeforeEach
    void open() {
        database = vendor.emptyDestination();
        copier = new DirectCopy(DestinationContract.scratchSource(), DestinationConnector.find(database.endpoint()));
        database.execute(
                "CREATE TABLE customer (id integer PRIMARY KEY, name varchar(9) NOT NULL UNIQUE, other integer)",
                "CREATE TABLE sale (id integer PRIMARY KEY, other integer, FOREIGN KEY (other) REFERENCES customer (id) ON DELETE CASCADE)",
                "INSERT INTO customer VALUES (1, 'a', NULL), (2, 'b', NULL)",
                "INSERT INTO sale VALUES (10, 1)");
    }

    @AfterEach
    void close() {
        if (copier != null) {
            copier.source().close();
            copier.destination().close();
        }
    }

    private StagedLoad stage(String table, String rows) {
        String columns = table.equals("sale")
                ? "id, cast(other as integer) as other from (values " + rows + ") as t (id, other)"
                : "id, name, cast(other as integer) as other from (values " + rows + ") as t (id, name, other)";
        DirectCopy.Staged staged = copier.stage(
                new Relation.Query("select " + columns), new TableName(null, table), DestinationContract.OVERWRITE);
        return new StagedLoad(staged.load(), staged.splits());
    }

    private void commit(StagedLoad... loads) {
        copier.destination().commitTogether(List.of(loads));
    }

    private List<String> rows() {
        return Stream.of("customer", "sale")
                .flatMap(table -> database.rows("SELECT * FROM " + table).stream())
                .toList();
    }

    @Test
    void groupsAreFoundInAnyLetterCase() {
        assertThat(copier.destination()
                        .linkedGroups(List.of(
                                new TableName(null, "Sale"),
                                new TableName(null, "alone"),
                                new TableName(database.schema(), "customer"))))
                .containsExactly(List.of(0, 2));
    }

    @Test
    void linkedTablesAreOverwrittenTogetherOrNotAtAll() {
        assertThatThrownBy(() -> commit(stage("sale", "(11, 9)"), stage("customer", "(3, 'c', null)")))
                .hasMessageContainingAll("with sale", "break a key");
        assertThat(rows()).containsExactly("1 a <null>", "2 b <null>", "10 1");

        StagedLoad[] loads = {stage("sale", "(11, 3)"), stage("customer", "(2, 'new', null), (3, 'a', null)")};
        commit(loads);
        commit(loads);

        assertThat(rows()).containsExactly("2 new <null>", "3 a <null>", "11 3");
        assertThat(database.stagingTables()).isEmpty();
    }

    @Test
    void anOverwriteNeverCascadesIntoATableOutsideTheJob() {
        assertThatThrownBy(() -> commit(stage("customer", "(2, 'b', null)")))
                .hasMessageContainingAll("sale refer, by other", "Nothing was changed");
        assertThatThrownBy(() -> commit(stage("customer", "(1, 'x', null), (1, 'y', null)")))
                .isInstanceOf(LakeferryException.class);
        assertThat(rows()).containsExactly("1 a <null>", "2 b <null>", "10 1");

        commit(stage("customer", "(1, 'new', null), (3, 'c', null)"));

        assertThat(rows()).containsExactly("1 new <null>", "3 c <null>", "10 1");
    }

    @Test
    void rowsMayReferToLaterRowsOfTheirOwnTable() {
        database.execute("ALTER TABLE customer ADD FOREIGN KEY (other) REFERENCES customer (id)");

        commit(stage("customer", "(1, 'a', 4), (3, 'c', 4), (4, 'd', 5), (5, 'e', 3)"));
        assertThat(rows()).containsExactly("1 a 4", "3 c 4", "4 d 5", "5 e 3", "10 1");
        commit(stage("customer", "(1, 'a', 1)"));

        assertThat(rows()).containsExactly("1 a 1", "10 1");
    }

    @Test
    void tablesMayReferToEachOther() {
        database.execute(
                "ALTER TABLE customer ADD FOREIGN KEY (other) REFERENCES sale (id)", "UPDATE customer SET other = 10");

        commit(stage("customer", "(3, 'c', 12)"), stage("sale", "(12, 3)"));

        assertThat(rows()).containsExactly("3 c 12", "12 3");
    }

    @Test
    void aMergeOfNothingButAKeyToTheSameTableIsCommitted(@TempDir Path directory) {
        database.execute(
                "CREATE TABLE target (id integer PRIMARY KEY, other integer, FOREIGN KEY (other) REFERENCES target (id))");
        try (Scenario job = new Scenario(Vendor.POSTGRESQL.emptySource(), directory, copier.destination())) {
            job.entry("write: merge")
                    .sql(
                            "CREATE TABLE subject (id integer PRIMARY KEY, other integer)",
                            "INSERT INTO subject VALUES (1, 2), (2, NULL)")
                    .run();

            assertThat(job.sql("UPDATE subject SET other = 1").written()).isEqualTo(2);

            assertThat(database.rows("SELECT * FROM target")).containsExactly("1 1", "2 1");
            assertThat(job.entry("write: overwrite, columns: [other]").refusal())
                    .contains("NOT NULL column id");
        }
    }
}
