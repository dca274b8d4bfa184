package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Incremental tables as Spark reads them, and Spark's tables as we merge into them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SparkMergeIT {
    private static final String MERGE = "read: watermark, watermark: mark, write: merge";

    private final Postgres database = Postgres.newDatabase();
    private Readers spark;
    private Scenario job;
    private String table;

    @BeforeAll
    void start() throws IOException {
        spark = Readers.shared();
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        job = new Scenario(database.endpoint(), directory)
                .entry(MERGE)
                .sql(
                        "DROP TABLE IF EXISTS subject",
                        "CREATE TABLE subject (id integer PRIMARY KEY, name text, mark integer)",
                        "INSERT INTO subject VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)");
        table = Readers.table(job.folder());
    }

    @AfterEach
    void close() {
        job.close();
    }

    private List<String> rows(String columns) {
        return spark.sql("SELECT " + columns + " FROM " + table).stream()
                .map(row -> String.join(" ", row))
                .sorted()
                .toList();
    }

    private Scenario edit(int id, String name) {
        return job.sql("UPDATE subject SET name = '" + name
                + "', mark = (SELECT max(mark) + 1 FROM subject) WHERE id = " + id);
    }

    @Test
    void aDefaultTableStaysReadableByAll() {
        job.run();
        edit(1, "x").run();
        job.sql("ALTER TABLE subject ALTER id TYPE bigint").run();

        assertThat(rows("id, name, typeof(id)")).containsExactly("1 x bigint", "2 b bigint", "3 c bigint");
        assertThat(spark.standalone(job.folder())).hasSize(3).contains(List.of("1", "x", "4"));
    }

    @Test
    void everyOptionIsReadAndSurvivesAnOptimisation() {
        job.sql(
                        "ALTER TABLE subject ADD \"sold at\" timestamp DEFAULT '2024-01-01 08:00:00.000001', ADD seen timestamptz DEFAULT '2024-01-01 09:00+01', ADD kind text DEFAULT 'größe 100%/+'")
                .run();
        job.entry(MERGE + ", deletionVectors: true, columnMapping: true, typeWidening: true");
        edit(1, "x").run();
        assertThat(job.folder().toFile().list()).anyMatch(name -> name.startsWith("deletion_vector_"));
        job.sql("ALTER TABLE subject ALTER id TYPE bigint, ADD \"a b\" integer");
        edit(2, "y").run();
        assertThat(Lake.dataFiles(job.folder())).as("nothing was rewritten").hasSize(3);
        assertThat(rows("id, name, `a b`, typeof(id)"))
                .containsExactly("1 x <null> bigint", "2 y <null> bigint", "3 c <null> bigint");

        job.entry(MERGE + ", timestampNtz: true, partitionBy: [kind, sold at, seen]")
                .reset(Reset.REPLACE);
        job.run();
        edit(3, "z").run();
        spark.sql("OPTIMIZE " + table);
        edit(1, "w").run();

        assertThat(spark.sql("SELECT name, sold_at, seen FROM " + table
                        + " WHERE kind = 'größe 100%/+' AND sold_at > timestamp_ntz '2024-01-01 08:00' ORDER BY id"))
                .containsExactlyElementsOf(Stream.of("w", "y", "z")
                        .map(name -> List.of(name, "2024-01-01T08:00:00.000001", "2024-01-01T08:00:00Z"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "PARTITIONED BY (sold) TBLPROPERTIES (delta.columnMapping.mode = 'id', delta.enableDeletionVectors = true, delta.checkpointPolicy = 'v2')"
            })
    void aTableThatSparkMadeIsMergedInto(String clause) throws IOException {
        spark.sql("CREATE TABLE " + table
                + " (id bigint NOT NULL, name varchar(40), mark int, sold date, at timestamp, price decimal(30,2), tags array<string>, tiny tinyint) USING delta "
                + clause);
        spark.sql(
                "INSERT INTO " + table
                        + " SELECT /*+ COALESCE(1) */ id, repeat('😀', 17) || id, 0, date '2024-01-01', timestamp '1969-12-31 23:59:59.999999', -1e25BD, array('x', NULL), -1 FROM range(1, 30001)");
        spark.sql("DELETE FROM " + table + " WHERE id = 5");

        job.entry(MERGE.replace("mark, write", "mark, key: name, write"))
                .sql("DELETE FROM subject WHERE id > 1", "UPDATE subject SET name = repeat('😀', 17) || 9999")
                .run();
        assertThat(job.sql("INSERT INTO subject VALUES (2, repeat('x', 41), 2)").refusal())
                .contains("does not fit the type varchar(40)");

        assertThat(spark.sql(
                        "SELECT count(*), sum(id), at, price, tags, tiny FROM " + table + " GROUP BY ALL ORDER BY 1"))
                .containsExactly(
                        List.of("1", "1", "<null>", "<null>", "<null>", "<null>"),
                        List.of(
                                "29998",
                                Long.toString(30000L * 30001 / 2 - 5 - 9999),
                                "1969-12-31T23:59:59.999999Z",
                                "-10000000000000000000000000.00",
                                "[x, <null>]",
                                "-1"));
    }

    @Test
    void aRestoredTableStopsUntilItIsReset() {
        job.run();
        job.sql("INSERT INTO subject VALUES (4, 'd', 4), (5, 'e', 5)").run();
        spark.sql("RESTORE TABLE " + table + " TO VERSION AS OF 0");

        assertThat(job.refusal()).contains("restored the table", "--keep-rows");
        job.reset(Reset.KEEP_ROWS);
        assertThat(job.written()).isEqualTo(2);
        assertThat(rows("id")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aMergeIsRedoneOnATableThatWasOptimisedDuringTheRun() {
        job.run();
        edit(1, "x").run();
        DirectCopy.Staged staged = edit(2, "y").stage();
        spark.sql("OPTIMIZE " + table);

        job.copier().commit(staged);
        spark.sql("VACUUM " + table + " RETAIN 0 HOURS");

        assertThat(edit(3, "z").written()).isEqualTo(1);
        assertThat(rows("name")).containsExactly("x", "y", "z");
    }

    @Test
    void noVacuumTakesAnOldFileThatWasRemovedSeveralCheckpointsAgo() throws IOException {
        job.run();
        Path first = job.folder().resolve(Lake.dataFiles(job.folder()).get(0));
        Files.setLastModifiedTime(first, FileTime.from(Instant.now().minus(Duration.ofDays(100))));
        for (int run = 0; run < 31; run++) {
            edit(1, "x").run();
        }

        spark.sql("VACUUM " + table);

        assertThat(first).exists();
    }

    @Test
    void ourVacuumLeavesWhatSparkReads() {
        job.entry(MERGE + ", deletionVectors: true").run();
        spark.sql("ALTER TABLE " + table
                + " SET TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours')");

        for (int id : List.of(1, 2, 1)) {
            edit(id, "x").run();
        }

        assertThat(Lake.dataFiles(job.folder())).hasSize(3);
        assertThat(job.folder().toFile().list())
                .filteredOn(name -> name.startsWith("deletion_vector_"))
                .hasSize(1);
        assertThat(rows("id, name")).containsExactly("1 x", "2 x", "3 c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ) USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) | delta.enableChangeDataFeed
            ) USING delta TBLPROPERTIES (delta.enableRowTracking = true)    | delta.enableRowTracking
            , extra map<int, int>) USING delta                              | the column extra
            """)
    void whatAMergeCannotHonourIsRefusedByName(String rest, String name) {
        spark.sql("CREATE TABLE " + table + " (id int, name string, mark int" + rest);

        assertThatThrownBy(() -> {
                    job.run();
                    edit(1, "x").run();
                })
                .isInstanceOf(LakeferryException.class)
                .hasMessageContaining(name);
    }
}
