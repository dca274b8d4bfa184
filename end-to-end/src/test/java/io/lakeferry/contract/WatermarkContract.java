package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a watermark read must do on every source, into every destination. A connector's test extends this and supplies an empty database. */
public abstract class WatermarkContract {
    protected Scenario job;

    private final Target target;

    protected WatermarkContract(Target target) {
        this.target = target;
    }

    /** From an empty database. */
    protected abstract Scenario scenario(Path directory, Destination destination);

    protected abstract String rowVersionType();

    protected abstract String caseInsensitiveTextType();

    protected String exactTextType() {
        return "varchar(9)";
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        job = scenario(directory, target.empty(directory));
    }

    @AfterEach
    void close() {
        if (job != null) {
            job.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"PRIMARY KEY, append", "'', append", "PRIMARY KEY, merge"})
    void aRowThatCommitsLateArrivesOnce(String key, String write) throws SQLException {
        job.entry("read: watermark, watermark: id, write: " + write)
                .sql("CREATE TABLE subject (id integer " + key + ")", "INSERT INTO subject VALUES (59)");
        try (Connection duringFirstLoad = job.begin("INSERT INTO subject VALUES (58)")) {
            assertThat(job.written()).isEqualTo(1);
            duringFirstLoad.commit();
        }
        assertThat(job.written()).isEqualTo(1);
        try (Connection slow = job.begin("INSERT INTO subject VALUES (61)")) {
            for (int id = 62; id <= 63; id++) {
                assertThat(job.sql("INSERT INTO subject VALUES (" + id + ")").written())
                        .isEqualTo(1);
            }
            assertThat(job.written()).isZero();
            slow.commit();
        }

        assertThat(job.written()).isEqualTo(1);
        assertThat(job.written()).isZero();
        assertThat(job.rows()).containsExactly("58", "59", "61", "62", "63");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", write: append, key: [name]"})
    void rowsThatTieArriveOnceEvenIfTheyAreTwins(String key) {
        job.entry("read: watermark, watermark: sold" + key)
                .sql(
                        "CREATE TABLE subject (name varchar(9), sold date, n integer)",
                        "INSERT INTO subject VALUES ('a', '2024-04-16', 0), ('b', '2024-04-17', 1), ('b', '2024-04-17', 1)")
                .run();

        assertThat(job.sql(
                                "INSERT INTO subject VALUES ('b', '2024-04-17', 1), ('b', '2024-04-17', 2), ('c', '2024-04-17', 3)")
                        .written())
                .isEqualTo(3);
        assertThat(job.run().committed()).isFalse();
        assertThat(job.rows("name", "n")).containsExactly("a 0", "b 1", "b 1", "b 1", "b 2", "c 3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            bigint                   | 9007199254740992             | 9007199254740993
            numeric(30,10)           | -1.0000000002                | -1.0000000001
            date                     | '0001-01-01'                 | '1582-10-10'
            timestamp                | '2024-04-07 02:45:00.000001' | '2024-04-07 02:45:00.000002'
            timestamp with time zone | '2023-10-29 02:50:00+02'     | '2023-10-29 02:10:00+01'
            varchar(20)              | 'o''clock\\ 1'               | 'o''clock\\ 2'
            """)
    void boundsKeepTheTypeAndPrecisionOfTheSource(String type, String first, String second) {
        assertOnlyNewRowsAreRead(type, first, second);
    }

    @Test
    void aRowVersionIsComparedAsBytes() {
        String literal = rowVersionType().equals("bytea") ? "'\\x%s'" : "X'%s'";
        assertOnlyNewRowsAreRead(
                rowVersionType(), literal.replace("%s", "000000000000007f"), literal.replace("%s", "0000000000000080"));
    }

    private void assertOnlyNewRowsAreRead(String type, String first, String second) {
        job.entry("read: watermark, watermark: mark, lookback: 0s, cutTimes: true")
                .sql(
                        "CREATE TABLE subject (id integer, mark " + type + ")",
                        "INSERT INTO subject VALUES (1, " + first + ")")
                .run();

        assertThat(job.written()).isZero();
        assertThat(job.sql("INSERT INTO subject VALUES (2, " + second + ")").written())
                .isEqualTo(1);
        assertThat(job.sql("INSERT INTO subject VALUES (3, " + second + ")").run())
                .extracting(Outcome::written, Outcome::unchanged)
                .containsExactly(1L, 1L);
        assertThat(job.rows("id")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "merge"})
    void rowsWithoutAWatermarkOrDatedInTheFutureHideNothing(String write) {
        job.entry("read: watermark, watermark: mark, lookback: 0s, write: " + write)
                .sql(
                        "CREATE TABLE subject (id integer PRIMARY KEY, mark timestamp)",
                        "INSERT INTO subject VALUES (1, NULL), (2, '2024-01-01'), (3, '2999-01-01')")
                .run();

        assertThat(job.sql("INSERT INTO subject VALUES (4, NULL), (5, '2024-01-02')")
                        .written())
                .isEqualTo(2);
        assertThat(job.written()).isZero();
        assertThat(job.rows("id")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void anAppendTakesOnlyUpdatesThatRaiseTheWatermark() {
        job.entry("read: watermark, watermark: mark")
                .sql(
                        "CREATE TABLE subject (id integer PRIMARY KEY, mark integer, name varchar(9))",
                        "INSERT INTO subject VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 2, 'c')")
                .run();

        job.sql(
                        "UPDATE subject SET name = 'edited' WHERE id = 2",
                        "DELETE FROM subject WHERE id = 3",
                        "UPDATE subject SET mark = 3, name = 'raised' WHERE id = 1")
                .run();

        assertThat(job.rows()).containsExactly("1 1 a", "1 3 raised", "2 2 b", "3 2 c");
    }

    @Test
    void aMergeTakesAnEditThatKeepsItsWatermark() {
        job.entry("read: watermark, watermark: mark, write: merge")
                .sql(
                        "CREATE TABLE subject (id integer PRIMARY KEY, mark date, name varchar(9))",
                        "INSERT INTO subject VALUES (1, '2024-01-01', 'a'), (2, '2024-01-01', 'b')")
                .run();

        assertThat(job.sql("UPDATE subject SET name = 'edited' WHERE id = 2").written())
                .isEqualTo(1);
        assertThat(job.rows("id", "name")).containsExactly("1 a", "2 edited");
    }

    @Test
    void keysThatTheSourceHoldsEqualAreOneRow() {
        String type = caseInsensitiveTextType();
        job.entry("read: watermark, watermark: mark, write: merge")
                .sql(
                        "CREATE TABLE subject (name " + type + ", exact " + exactTextType()
                                + ", mark integer, PRIMARY KEY (name, exact))",
                        "INSERT INTO subject VALUES ('bär', 'a', 1), ('bär', 'A', 1), ('bar', 'a', 1)")
                .run();

        job.sql("UPDATE subject SET name = 'BÄR', mark = 2 WHERE name = 'bär' AND exact = 'a'")
                .run();

        assertThat(job.rows()).containsExactly("BÄR a 2", "bar a 1", "bär A 1");
    }

    @Test
    void filtersAndOddNamesReachTheSourceAsTheyAreMeant() {
        job.entry(
                        "read: watermark, watermark: 'a\"b', write: merge, key: select, where: \"\\\"select\\\" <> 'x' OR 1 = 0 -- not x\", columns: {'100%': {skip: true}}")
                .sql(
                        "CREATE TABLE subject (\"select\" varchar(9), \"a\"\"b\" integer, \"100%\" integer)",
                        "INSERT INTO subject VALUES ('a', 1, 0), ('x', 9, 0)")
                .run();

        job.sql("INSERT INTO subject VALUES ('b', 2, 0), ('x', 10, 0)").run();

        assertThat(job.rows()).containsExactly("a 1", "b 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"destination", "2024-01-02", "2024-01-01 12:00"})
    void startFromAdoptsAFilledTable(String startFrom) {
        job.entry("read: full")
                .sql(
                        "CREATE TABLE subject (id integer, mark timestamp)",
                        "INSERT INTO subject VALUES (1, '2024-01-01'), (2, '2024-01-02')")
                .run();
        job.sql("INSERT INTO subject VALUES (3, '2024-01-02'), (4, '2024-01-03')");

        assertThat(job.entry("read: watermark, watermark: mark").refusal())
                .contains("has rows", "startFrom: destination");
        assertThat(job.entry("read: watermark, watermark: mark, startFrom: 17.04.2024")
                        .refusal())
                .contains("Write a date as");
        assertThat(job.entry("read: watermark, watermark: mark, startFrom: " + startFrom)
                        .run())
                .extracting(Outcome::written, Outcome::unchanged)
                .containsExactly(2L, 1L);
        assertThat(job.written()).isZero();
        assertThat(job.rows("id")).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", write: merge, key: id"})
    void verifyFindsABackDatedRowAndARepairBringsIt(String write) throws IOException {
        job.entry("read: watermark, watermark: mark, lookback: 0s" + write)
                .sql(
                        "CREATE TABLE subject (id integer, mark integer)",
                        "INSERT INTO subject VALUES (1, 10), (2, 20), (3, 30)")
                .run();
        job.sql("INSERT INTO subject VALUES (4, 20)").run();
        Bookmark position = job.table().position().bookmark();
        assertThat(job.verify()).singleElement().asString().startsWith("MISSING [id = 4");

        job.sql("INSERT INTO subject VALUES (5, 40)");
        assertThat(job.repair("10", "20").written()).isEqualTo(1);
        assertThat(job.repair(null, "30").written()).isZero();

        assertThat(job.table().position().bookmark()).isEqualTo(position);
        assertThat(job.written()).isEqualTo(1);
        assertThat(job.verify()).isEmpty();
    }
}
