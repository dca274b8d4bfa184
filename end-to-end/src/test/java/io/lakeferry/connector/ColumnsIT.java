package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Column rules, audit columns, partitions and changes of the source's schema. */
class ColumnsIT {
    private static final Postgres DATABASE = Postgres.newDatabase();

    private Scenario job;

    @BeforeEach
    void open(@TempDir Path directory) {
        job = new Scenario(DATABASE.endpoint(), directory)
                .sql(
                        "DROP TABLE IF EXISTS subject",
                        "CREATE TABLE subject (id integer PRIMARY KEY, \"Full Name\" text, price numeric(6,2), sold timestamp)",
                        "INSERT INTO subject VALUES (1, 'a', 1.10, '2024-01-01'), (2, 'b', 300.00, '2024-01-01 08:00')");
    }

    @AfterEach
    void close() {
        job.close();
    }

    private List<String> columns() {
        return job.table().columns().stream()
                .map(column -> column.name() + " " + column.type().typeName())
                .toList();
    }

    @Test
    void columnsAreRenamedCastSkippedOrListed() {
        job.entry("columns: {full name: {as: name}, price: {type: double}, sold: {skip: true}}")
                .run();
        assertThat(columns()).containsExactly("id integer", "name string", "price double");
        assertThat(job.rows()).containsExactly("1 a 1.1", "2 b 300.0");

        job.entry("columns: [sold, Full Name, id: {type: string}], timestampNtz: true, columnMapping: true")
                .run();
        assertThat(columns()).containsExactly("sold timestamp_ntz", "Full Name string", "id string");
        assertThat(job.rows("id", "Full Name")).containsExactly("1 a", "2 b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            columns: {price: {type: integer}}         | column price: a number does not fit the type integer (in the row with id = 1)
            columns: {price: {type: "decimal(4,2)"}}  | column price: a number does not fit the type decimal(4,2) (in the row with id = 2)
            columns: {sold: {type: date}}             | column sold: a time does not fit the type date (in the row with id = 2)
            columns: {sold: {type: long}}             | timestamp_ntz cannot be cast to long
            columns: {pirce: {skip: true}}            | columns names 'pirce', which is not a column
            columns: {price: {as: ID}}                | would both be named
            audit: {id: run}                          | would both be named
            write: merge, columns: [price]            | the key column id is not copied
            partitionBy: absent                       | partitionBy names 'absent'
            """)
    void aRuleThatWouldCutOrMissIsRefused(String entry, String message) {
        assertThat(job.entry(entry).refusal()).contains(message);
    }

    @Test
    void auditColumnsTellHowARowCameAndChangeNothingElse() {
        job.entry(
                        "read: watermark, watermark: id, write: merge, audit: {at: extractionTime, by: job, run: run, lo: windowStart, hi: windowEnd, origin: source, region: {value: 007}}")
                .run();
        job.sql("INSERT INTO subject VALUES (3)").run();

        assertThat(job.rows("id", "by", "lo", "hi", "origin", "region"))
                .containsExactly("1 job <null> 2 subject 007", "2 job <null> 2 subject 007", "3 job 2 3 subject 007");
        assertThat(Set.copyOf(job.rows("run")))
                .hasSize(2)
                .contains(job.table().position().runId());
        assertThat(job.rows("at"))
                .allSatisfy(at ->
                        assertThat(Instant.parse(at)).isBetween(Instant.now().minusSeconds(60), Instant.now()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from: subject, write: append",
                "query: select * from subject, write: append",
                "from: subject, write: merge",
                "from: subject, write: history, deletionVectors: true",
                "from: subject, write: merge, typeWidening: true, columnMapping: true",
                "from: subject, write: append, partitionBy: id"
            })
    void addedWidenedAndDroppedColumnsFollow(String entry) throws IOException {
        job.entry(entry + ", read: watermark, watermark: id").run();

        job.sql(
                        "ALTER TABLE subject ALTER id TYPE bigint, ALTER price TYPE numeric(30,4), DROP sold",
                        "INSERT INTO subject VALUES (5000000000, 'c', 0.0001)")
                .run();
        assertThat(job.notes())
                .contains("id widens from integer to long", "sold is not in the source, and NULL in new rows");
        assertThat(job.rows("id", "price", "sold"))
                .containsExactly(
                        "1 1.1000 2024-01-01T00:00:00Z", "2 300.0000 2024-01-01T08:00:00Z", "5000000000 0.0001 <null>");

        job.sql("ALTER TABLE subject ADD tags text[]", "INSERT INTO subject VALUES (5000000001, 'd', 1, '{x,NULL}')")
                .run();
        assertThat(job.notes()).contains("tags is new, and NULL in older rows");
        assertThat(job.rows("tags")).containsExactly("<null>", "<null>", "<null>", "[x, <null>]");
        assertThat(job.verify()).isEmpty();

        assertThat(job.sql("ALTER TABLE subject ALTER price TYPE numeric(38,1)").refusal())
                .contains("column price: the source gives decimal(38,1)");
    }

    @Test
    void aColumnWithADefaultDoublesNoRowOfATableWithoutAKey() {
        job.entry("query: \"select *, 1 as mark from subject\", read: watermark, watermark: mark")
                .run();
        for (int round = 1; round <= 2; round++) {
            assertThat(job.sql(
                                    "ALTER TABLE subject ADD added" + round + " integer DEFAULT 7",
                                    "INSERT INTO subject VALUES (" + (round + 2) + ")")
                            .written())
                    .isEqualTo(1);
        }

        assertThat(job.rows("id", "added1", "added2"))
                .containsExactly("1 <null> <null>", "2 <null> <null>", "3 7 <null>", "4 7 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD added integer", "DROP price", "ALTER id TYPE bigint"})
    void aFrozenSchemaStopsTheTable(String change) {
        job.entry("write: merge, freezeSchema: true").run();
        job.sql("ALTER TABLE subject " + change);

        assertThat(job.refusal()).contains("the schema is frozen");
        assertThat(job.entry("write: overwrite, freezeSchema: true").refusal()).contains("the schema is frozen");
    }

    @Test
    void aRenamedKeyIsRefusedAsItWouldDoubleEveryRow() {
        job.entry("write: merge").run();

        assertThat(job.entry("write: merge, columns: {id: {as: number}}").refusal())
                .contains("lack the key column number");
    }

    @Test
    void manyPartitionsGetOneFileEach() throws IOException {
        job.entry(
                        "query: \"select n, n % 150 as part, date '2024-01-01' + n % 2 * (n % 150 / 149) as sold from generate_series(0, 2999) as n\", partitionBy: [part, sold]")
                .run();

        assertThat(job.rows("part", "n")).hasSize(3000).contains("149 2999", "0 150");
        assertThat(job.folder().resolve("part=149/sold=2024-01-02").toFile().list())
                .hasSize(1);
        assertThat(Lake.dataFiles(job.folder())).hasSize(150);
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void partitionsRefuseWhatTheyWouldChange() {
        assertThat(job.entry("query: \"select 1 as id, '' as name\", partitionBy: name")
                        .refusal())
                .contains("column name", "empty text");
        assertThat(job.entry("query: \"select 1 as id, n from generate_series(0, 10000) as n\", partitionBy: n")
                        .refusal())
                .contains("more than 10000 partitions");
        job.entry("write: append").run();
        assertThat(job.entry("write: append, partitionBy: id").refusal()).contains("not partitioned", "reset");
    }
}
