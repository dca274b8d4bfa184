package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Vendor;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.TestDatabase;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies into databases, and jobs whose tables come from a list, through the launcher. */
class DatabasesIT {
    private static final String METADATA =
            "CREATE TABLE Metadata (Id integer PRIMARY KEY, DataSet varchar(50), SourceSchemaName varchar(128), SourceTableName varchar(128), TargetSchemaName varchar(128), TargetTableName varchar(128), IsEnabled smallint)";

    @TempDir
    Path directory;

    private static List<String> outcomes(Cli.Outcome outcome) {
        return outcome.run().tables().stream()
                .map(table -> table.name().replaceFirst(".*\\.", "") + " "
                        + (table.error() == null
                                ? table.rowsWritten()
                                : table.error().code()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"SQL_SERVER, SQL_SERVER", "MARIADB, POSTGRESQL"})
    void customerAndSalesComeFromTheMetadataTableAndCommitTogether(Vendor from, Vendor to) throws Exception {
        TestDatabase source = from.emptySource();
        TestDatabase destination = to.emptyDestination();
        source.execute(
                "CREATE TABLE Customer (CustomerId integer PRIMARY KEY, Name varchar(20) NOT NULL)",
                "CREATE TABLE Sales (SalesId integer PRIMARY KEY, CustomerId integer, Amount decimal(9,2))",
                "INSERT INTO Customer VALUES (1, 'Ada'), (2, 'Bo')",
                "INSERT INTO Sales VALUES (10, 1, 9.5), (11, 2, NULL), (12, 2, 1)");
        destination.execute(
                METADATA,
                "INSERT INTO Metadata VALUES (2, 'sales ', '$s', 'Customer', '$t', 'Customer', 1), (1, 'Sales', '$s', 'SALES', '$t', NULL, 1), (3, 'Sales', '$s', 'Off', NULL, NULL, NULL), (4, 'Other', '$s', 'Other', NULL, NULL, 1)"
                        .replace("$s", source.schema())
                        .replace("$t", destination.schema()),
                "CREATE TABLE Customer (CustomerId integer PRIMARY KEY, Name varchar(5) NOT NULL)",
                "CREATE TABLE Sales (SalesId integer PRIMARY KEY, CustomerId integer REFERENCES Customer (CustomerId), Amount decimal(9,2))");
        Path job = source.writeJob(
                directory,
                "sales",
                destination.yaml(),
                "parallelTables: 1\ntablesFrom: {side: destination, table: METADATA, dataSet: Sales}\n");

        assertThat(outcomes(Cli.call("run", job, "--json"))).containsExactly("SALES 3", "Customer 2");

        source.execute(
                "DELETE FROM Sales WHERE CustomerId = 2",
                "DELETE FROM Customer WHERE CustomerId = 2",
                "UPDATE Customer SET Name = 'Too long'");
        Cli.Outcome refused = Cli.call("run", job, "--json");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(outcomes(refused)).containsExactly("SALES LINKED_TABLE_FAILED", "Customer VALUE_NOT_COPYABLE");
        assertThat(destination.value("SELECT count(*) FROM Sales")).isEqualTo("3");
        assertThat(destination.stagingTables()).isEmpty();

        source.execute("UPDATE Customer SET Name = 'Eve'");
        assertThat(outcomes(Cli.call("run", job, "--failed", "--json"))).containsExactly("SALES 1", "Customer 1");
        assertThat(
                        destination.rows(
                                "SELECT Name, SalesId, Amount FROM Customer c LEFT JOIN Sales s ON s.CustomerId = c.CustomerId"))
                .containsExactly("Eve 10 9.50");
        assertThat(Cli.call("verify", job).exitCode()).isZero();
    }

    @Test
    void ofFiveHundredTablesTheThreeThatFailedAreRunAgain() throws Exception {
        TestDatabase source = Vendor.POSTGRESQL.emptySource();
        TestDatabase destination = Vendor.POSTGRESQL.emptyDestination();
        source.execute(
                METADATA,
                "ALTER TABLE metadata ADD \"READ\" text, ADD \"Write\" text, ADD watermark text, ADD key text",
                "INSERT INTO metadata SELECT n, 'all', 'public', 't' || n, 'copy', NULL, 1 FROM generate_series(1, 500) AS n",
                "DO $$ BEGIN FOR n IN 1..500 LOOP EXECUTE format('CREATE TABLE t%s AS SELECT %s AS id, 1 AS part', n, n); END LOOP; END $$",
                "UPDATE metadata SET \"READ\" = 'Watermark', \"Write\" = 'merge', watermark = 'id', key = 'id, part' WHERE id IN (1, 20)",
                "UPDATE metadata SET sourcetablename = 't7; DROP TABLE t8', targettablename = 't7' WHERE id = 7",
                "ALTER TABLE t20 RENAME id TO other",
                "INSERT INTO t1 VALUES (1, 1)");
        Path job = source.writeJob(
                directory, "many", destination.yaml(), "tablesFrom: {side: source, query: select * from metadata}\n");
        assertThat(Cli.call("run", job, "--failed").err()).contains("no record");

        Cli.Outcome first = Cli.call("run", job, "--json");
        assertThat(first.exitCode()).isEqualTo(1);
        assertThat(outcomes(first))
                .hasSize(500)
                .filteredOn(line -> !line.endsWith(" 1"))
                .containsExactly("t1 DUPLICATE_KEY", "t7 TABLE_NOT_FOUND", "t20 INVALID_JOB");
        assertThat(first.err()).contains("tablesFrom, Id 7");

        source.execute(
                "UPDATE metadata SET sourcetablename = 't7' WHERE id = 7",
                "ALTER TABLE t20 RENAME other TO id",
                "TRUNCATE t1");
        assertThat(outcomes(Cli.call("run", job, "--failed", "--json"))).containsExactly("t1 0", "t7 1", "t20 1");
        assertThat(Cli.call("run", job, "--failed").out()).contains("No table of many is left");
        assertThat(destination.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'copy'"))
                .isEqualTo("501");

        source.execute("UPDATE metadata SET isenabled = NULL");
        Cli.Outcome empty = Cli.call("run", job);
        assertThat(empty.exitCode()).isEqualTo(2);
        assertThat(empty.err()).contains("many.yaml:4, tablesFrom: the list has no enabled table");
    }

    @Test
    void anotherDatabaseIsReadThroughADriverThatTheOperatorAdds() throws Exception {
        Path drivers = Checkout.HOME.resolve("end-to-end/target/drivers");
        String url = "jdbc:hsqldb:file:" + directory.resolve("shop");
        try (URLClassLoader loader = new URLClassLoader(
                        new URL[] {drivers.resolve("hsqldb-2.7.4.jar").toUri().toURL()});
                Connection connection = ((Driver) loader.loadClass("org.hsqldb.jdbc.JDBCDriver")
                                .getConstructor()
                                .newInstance())
                        .connect(url + ";user=SA", new Properties())) {
            Scenario.execute(
                    connection,
                    "CREATE TABLE ITEM (ID INTEGER PRIMARY KEY, NAME VARCHAR(9), ADDED DATE)",
                    "INSERT INTO ITEM VALUES (1, 'oar', DATE '2024-04-17')",
                    "SHUTDOWN");
        }
        Path job = Files.writeString(
                directory.resolve("job.yaml"),
                "{name: other, source: {url: '" + url
                        + "', user: SA}, destination: {url: lake}, tables: [{from: item, read: watermark, watermark: id}]}");

        assertThat(Cli.call("run", job).err()).contains("LAKEFERRY_DRIVERS");
        Cli.Outcome copied = Cli.start(Map.of("LAKEFERRY_DRIVERS", drivers.toString()), "run", job)
                .finish();

        assertThat(copied.exitCode()).as(copied.err()).isZero();
        assertThat(DirectCopy.texts(Lake.preview(directory.resolve("lake"), "PUBLIC", "ITEM")))
                .containsExactly(List.of("1", "oar", "2024-04-17"));
    }
}
