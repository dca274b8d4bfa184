package io.lakeferry.connector;

import static io.lakeferry.contract.DestinationContract.APPEND;
import static io.lakeferry.contract.DestinationContract.OVERWRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our tables as Spark and delta-standalone read them, and theirs as we write them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CompatibilityIT {
    private static final TableName TABLE = new TableName(null, "subject");

    private final Postgres database = Postgres.newDatabase();
    private Readers readers;
    private Path lake;
    private String table;
    private DirectCopy copier;

    @BeforeAll
    void start() throws IOException {
        readers = Readers.shared();
        database.execute(PostgresSourceIT.USER_TYPES);
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        lake = directory;
        table = Readers.table(lake.resolve("subject"));
        copier = new DirectCopy(SourceConnector.find(database.endpoint()), DirectCopy.delta(lake));
    }

    @AfterEach
    void close() {
        copier.source().close();
    }

    private Preview write(String query, TableSettings settings) {
        return copier.copy(new Relation.Query(query), TABLE, settings);
    }

    private List<String> ids() {
        return readers.sql("SELECT id FROM " + table + " ORDER BY id").stream()
                .map(row -> row.get(0))
                .toList();
    }

    @Test
    void everyTypeArrivesThroughThePackagedProduct() throws Exception {
        List<TypeCase> cases = TypeCase.load("postgresql.txt");
        // delta-standalone's own row reader knows only Spark's retired forms of timestamps and decimals, the Julian
        // calendar for old dates, and arrays without nulls.
        List<TypeCase> modern = cases.stream()
                .filter(type -> !type.type().matches("timestamp|.*decimal.*"))
                .filter(type -> !type.value().contains("<null>"))
                .filter(type -> !type.type().equals("date") || type.value().matches("[2-9].*"))
                .toList();
        database.execute(TypeCase.createTable("all_types", cases));
        database.execute(TypeCase.createTable("modern_types", modern));

        Cli.Outcome outcome = Cli.start(
                        Map.of("JAVA_OPTS", "-Duser.timezone=Asia/Kathmandu -Duser.language=ar -Duser.country=EG"),
                        "run",
                        database.writeJob(lake, "types", "- from: public.*_types"))
                .finish();

        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        assertThat(readers.sql("SELECT * FROM " + Readers.table(lake.resolve("lake/public/all_types"))))
                .isEqualTo(TypeCase.expectedRows(cases));

        assertThat(readers.standalone(lake.resolve("lake/public/modern_types")))
                .isEqualTo(TypeCase.expectedRows(modern));
    }

    @Test
    void statisticsNeverHideARow() {
        record Probe(String postgres, String filter) {}
        List<Probe> probes = List.of(
                new Probe("repeat('z', 100) || 'a'", "= repeat('z', 100) || 'a'"),
                new Probe("repeat('é', 31) || repeat('😀', 9)", ">= repeat('é', 31) || repeat('😀', 9)"),
                new Probe("repeat(U&'\\+10FFFF', 40)", ">= repeat(decode(x'F48FBFBF', 'UTF-8'), 40)"),
                new Probe("repeat(U&'\\D7FF', 40)", ">= repeat(decode(x'ED9FBF', 'UTF-8'), 40)"),
                new Probe("timestamp '2024-01-01 00:00:00.000999'", "= timestamp '2024-01-01 00:00:00.000999'"),
                new Probe("timestamp '1969-12-31 23:59:59.999001'", "<= timestamp '1969-12-31 23:59:59.999001'"),
                new Probe("timestamp '9999-12-31 23:59:59.999999'", "> timestamp '9999-12-31 23:59:59.999998'"),
                new Probe("date '1582-10-10'", "= date '1582-10-10'"),
                new Probe("date '12345-01-01'", "> date '9999-12-31'"),
                new Probe(
                        "-9999999999999999999999999999.9999999999::numeric(38,10)",
                        "= -9999999999999999999999999999.9999999999BD"),
                new Probe("0.0000001::numeric(9,7)", "= 0.0000001BD"),
                new Probe("9223372036854775807", "= 9223372036854775807"),
                new Probe("0.1::real", "= 0.1F"),
                new Probe("unnest('{1,NaN}'::float8[])", "> 5D"),
                new Probe("unnest('{1,Infinity}'::float8[])", "> 5D"),
                new Probe("'-0'::float8", "<= 0D"),
                new Probe("unnest('{1,NULL}'::integer[])", "IS NULL"),
                new Probe("'{NULL}'::integer[]", "IS NOT NULL"));
        write(
                IntStream.range(0, probes.size())
                        .mapToObj(index -> probes.get(index).postgres() + " as c" + index)
                        .collect(joining(", ", "select ", "")),
                OVERWRITE);

        for (int index = 0; index < probes.size(); index++) {
            assertThat(readers.sql("SELECT c" + index + " FROM " + table + " WHERE c" + index + " "
                            + probes.get(index).filter()))
                    .as(probes.get(index).toString())
                    .isNotEmpty();
        }
    }

    @Test
    void statisticsLetSparkSkipFiles() throws IOException {
        write("select 1 as id, 'a' as name, date '2020-01-01' as day", APPEND);
        Path first = lake.resolve("subject")
                .resolve(Lake.dataFiles(lake.resolve("subject")).get(0));
        write("select 2 as id, 'b' as name, date '2021-01-01' as day", APPEND);
        Files.writeString(first, "a reader that opens this fails");

        for (String filter : List.of("id = 2", "name > 'a'", "day > date '2020-06-01'")) {
            assertThat(readers.sql("SELECT id FROM " + table + " WHERE " + filter))
                    .containsExactly(List.of("2"));
        }
    }

    @Test
    void checkpointsAndSchemaChangesAreRead() {
        write("select 'old' as id", OVERWRITE);
        write("select 0 as id", OVERWRITE);
        for (int id = 1; id < 12; id++) {
            write("select " + id + " as id" + (id > 5 ? ", now() as added" : ""), APPEND);
        }

        assertThat(lake.resolve("subject/_delta_log/00000000000000000010.checkpoint.parquet"))
                .exists();
        assertThat(readers.sql("SELECT sum(id), count(added) FROM " + table)).containsExactly(List.of("66", "6"));
        assertThat(readers.standalone(lake.resolve("subject"))).hasSize(12);
        assertThat(readers.value("SELECT id FROM " + table + " VERSION AS OF 0"))
                .isEqualTo("old");
    }

    @Test
    void oddNamesAreRead() {
        for (String name : List.of("Order Details", "100%", "../x", "a]b", "größe")) {
            copier.copy(new Relation.Query("select 1 as \"" + name + "\""), new TableName(null, name), OVERWRITE);
        }

        for (String folder : List.of("Order Details", "100%25", "%2E.%2Fx", "a]b", "größe")) {
            assertThat(readers.value("SELECT * FROM delta.`" + lake + "/" + folder + "`"))
                    .isEqualTo("1");
        }
    }

    @Test
    void upkeepByAnotherEngineDoesNotDisturbTheNextRun() {
        write("select 1 as id", APPEND);
        write("select 2 as id", APPEND);
        readers.sql("OPTIMIZE " + table);
        readers.sql("VACUUM " + table + " RETAIN 0 HOURS");
        assertThat(write("select 3 as id", APPEND).rows()).isEqualTo(3);
        readers.sql("OPTIMIZE " + table);

        write("select 4 as id", TableSettings.DEFAULT);

        assertThat(ids()).containsExactly("4");
    }

    @Test
    void rowsOfOtherWritersGoOnlyWhenOverwriteIsSpelledOut() {
        readers.sql("CREATE TABLE " + table + " USING delta AS SELECT 1 AS id");
        assertThatThrownBy(() -> write("select 2 as id", TableSettings.DEFAULT)).hasMessageContaining("did not write");
        write("select 2 as id", APPEND);
        assertThatThrownBy(() -> write("select 3 as id", TableSettings.DEFAULT)).hasMessageContaining("did not write");
        write("select 3 as id", OVERWRITE);

        DirectCopy.Staged overtaken = copier.stage(new Relation.Query("select 5 as id"), TABLE, TableSettings.DEFAULT);
        readers.sql("INSERT INTO " + table + " VALUES (4)");

        assertThatThrownBy(() -> copier.commit(overtaken)).hasMessageContaining("did not write");
        assertThat(ids()).containsExactly("3", "4");
    }

    @Test
    void aSparkTableKeepsItsDeletionVectorsAndNotNullColumns() {
        readers.sql("CREATE TABLE " + table
                + " (id int NOT NULL) USING delta TBLPROPERTIES (delta.enableDeletionVectors = true)");
        readers.sql("INSERT INTO " + table + " SELECT /*+ COALESCE(1) */ explode(array(1, 2))");
        readers.sql("DELETE FROM " + table + " WHERE id = 1");

        assertThatThrownBy(() -> write("select null::integer as id", APPEND)).hasMessageContaining("NOT NULL");
        assertThat(DirectCopy.texts(write("select 3 as id", APPEND)))
                .containsExactlyInAnyOrder(List.of("2"), List.of("3"));
        assertThat(ids()).containsExactly("2", "3");
        write("select 4 as id", OVERWRITE);
        assertThat(ids()).containsExactly("4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TBLPROPERTIES (delta.constraints.positive = 'id > 0') | checkConstraints
            """)
    void aTableFeatureThatWeCannotHonourIsRefusedByName(String clause, String name) {
        readers.sql("CREATE TABLE " + table + " (id int, name string) USING delta " + clause);

        assertThatThrownBy(() -> write("select 1 as id", APPEND))
                .isInstanceOf(LakeferryException.class)
                .hasMessageContaining(name);
    }
}
