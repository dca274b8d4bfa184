package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each write mode makes of a log's changes, for any pair of source and destination. */
@Timeout(180)
public abstract class FollowingContract {
    protected static final String TABLE = "CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, name varchar(20))";

    private final Target target;

    @TempDir
    protected Path directory;

    protected TestDatabase source;
    protected Scenario job;

    protected FollowingContract(Target target) {
        this.target = target;
    }

    protected abstract TestDatabase newSource();

    /** Does what the source's DBA must before a table can be followed. */
    protected void enable(String table) {}

    protected boolean allowsTruncation() {
        return true;
    }

    @BeforeEach
    void connect() {
        Destination destination = target.empty(directory);
        source = newSource();
        job = new Scenario(source, directory, destination);
    }

    @AfterEach
    void close() {
        if (job != null) {
            job.log().release(new Cancellation());
            job.close();
        }
    }

    /** Creates and loads the table. */
    protected Scenario follow(String keys, String table, String... rows) {
        job.sql(table).sql(rows);
        return load(keys);
    }

    protected Scenario load(String keys) {
        job.entry("read: cdc" + (keys.isEmpty() ? "" : ", " + keys));
        enable("subject");
        job.run();
        if (job.table().position().bookmark().log().overlaps()) {
            assertThat(job.written()).isZero();
        }
        return job;
    }

    protected void inOneTransaction(boolean commit, String... statements) throws SQLException {
        try (Connection connection = job.begin(statements)) {
            if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
        }
    }

    /** In the order of another column, which is not shown. */
    protected List<String> rowsBy(String order, String... columns) {
        return job.rows(Stream.concat(Stream.of(order), Stream.of(columns)).toArray(String[]::new)).stream()
                .map(row -> row.substring(row.indexOf(' ') + 1))
                .toList();
    }

    @Test
    void aMergeMirrorsTheSource() throws Exception {
        follow("", TABLE, "INSERT INTO subject VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')")
                .sql(
                        "UPDATE subject SET name = NULL WHERE id = 1",
                        "DELETE FROM subject WHERE id = 2",
                        "UPDATE subject SET id = 30 WHERE id = 3",
                        "INSERT INTO subject VALUES (5, 'e')",
                        "DELETE FROM subject WHERE id = 5",
                        "INSERT INTO subject VALUES (5, 'again'), (6, 'brief')",
                        "DELETE FROM subject WHERE id = 6");
        inOneTransaction(false, "DELETE FROM subject");

        assertThat(job.run()).extracting(Outcome::written, Outcome::deleted).containsExactly(3L, 2L);
        assertThat(job.rows()).containsExactly("1 <null>", "30 c", "4 d", "5 again");
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void aFlagKeepsDeletedRowsWithTheirLastValues() throws IOException {
        follow("deleteFlag: gone", TABLE, "INSERT INTO subject VALUES (1, 'a'), (2, 'b'), (3, 'c')")
                .sql(
                        "DELETE FROM subject WHERE id = 1",
                        "UPDATE subject SET name = 'last' WHERE id = 2",
                        "UPDATE subject SET name = 'x' WHERE id = 3",
                        "UPDATE subject SET name = 'c' WHERE id = 3",
                        "DELETE FROM subject WHERE id > 1")
                .run();
        assertThat(job.rows()).containsExactly("1 a true", "2 last true", "3 c true");

        job.sql(
                        "INSERT INTO subject VALUES (1, 'a')",
                        "INSERT INTO subject VALUES (2, 'brief')",
                        "DELETE FROM subject WHERE id = 2")
                .run();
        assertThat(job.rows()).containsExactly("1 a false", "2 brief true", "3 c true");
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void aHistoryHasAVersionForEachTransactionThatChangedARow() throws Exception {
        follow("write: history", TABLE, "INSERT INTO subject VALUES (1, 'a'), (2, 'b'), (3, 'c')")
                .sql(
                        "UPDATE subject SET name = name",
                        "UPDATE subject SET name = 'a2' WHERE id = 1",
                        "UPDATE subject SET name = name WHERE id = 1");
        inOneTransaction(
                true, "UPDATE subject SET name = 'unseen' WHERE id = 1", "UPDATE subject SET name = 'a3' WHERE id = 1");
        job.sql("DELETE FROM subject WHERE id = 2", "INSERT INTO subject VALUES (2, 'b')")
                .run();
        job.sql("DELETE FROM subject WHERE id = 1").run();

        assertThat(job.rows("id", "name", "is_current"))
                .containsExactly("1 a false", "1 a2 false", "1 a3 false", "2 b false", "2 b true", "3 c true");
        List<String[]> times = job.rows("name", "valid_from", "valid_to").stream()
                .map(row -> row.split(" ", -1))
                .toList();
        assertThat(times.get(0)[2]).isEqualTo(times.get(1)[1]);
        assertThat(times.get(1)[2]).isEqualTo(times.get(2)[1]);
        assertThat(times)
                .filteredOn(version -> !version[2].equals("<null>"))
                .hasSize(4)
                .allMatch(version -> Instant.parse(version[1]).isBefore(Instant.parse(version[2])));
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void anAppendListsEachChangeInOrder() throws IOException {
        follow("write: append", TABLE, "INSERT INTO subject VALUES (1, 'a')")
                .sql(
                        "INSERT INTO subject VALUES (2, 'b')",
                        "UPDATE subject SET name = 'b2' WHERE id = 2",
                        "UPDATE subject SET id = 3 WHERE id = 2",
                        "DELETE FROM subject WHERE id = 1")
                .run();

        assertThat(job.written()).isZero();
        assertThat(rowsBy("change_position", "change_operation", "id"))
                .containsExactly("load 1", "insert 2", "update 2", "delete 2", "insert 3", "delete 1");
        assertThat(job.rows("change_time"))
                .allMatch(time -> Duration.between(Instant.parse(time), Instant.now())
                                .abs()
                                .toMinutes()
                        < 2);
        assertThat(job.verify()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "history", "append"})
    void changesDuringTheFirstLoadArriveOnce(String write) throws IOException {
        job.entry("read: cdc, write: " + write).sql(TABLE, "INSERT INTO subject VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        enable("subject");
        DirectCopy.Staged load = job.stage(() -> job.sql(
                "INSERT INTO subject VALUES (4, 'd')",
                "UPDATE subject SET name = 'a2' WHERE id = 1",
                "DELETE FROM subject WHERE id = 2"));
        job.sql(
                        "INSERT INTO subject VALUES (5, 'e')",
                        "UPDATE subject SET name = 'd2' WHERE id = 4",
                        "DELETE FROM subject WHERE id = 3")
                .copier()
                .commit(load);
        job.run();

        assertThat(job.rows("id", "name"))
                .filteredOn(row -> !row.matches("[23] .*"))
                .doesNotHaveDuplicates()
                .contains("1 a2", "4 d2", "5 e");
        assertThat(job.verify()).isEmpty();
        if (write.equals("append")) {
            assertThat(job.rows("id", "change_operation"))
                    .doesNotHaveDuplicates()
                    .contains("3 delete", "4 update", "5 insert")
                    .filteredOn(row -> row.matches("4 (load|insert)"))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "write: merge | 1 a; 4 d",
                "deleteFlag: gone | 1 a false; 2 b true; 3 c true; 4 d false",
                "write: history | 1 a false; 1 a true; 2 b false; 3 c false; 4 d true",
                "write: append | 1 a; 1 a; 2 b; 3 c; 4 d; <null> <null>"
            })
    void aTruncationEndsTheRowsBeforeIt(String keys, String expected) throws IOException {
        assumeTrue(allowsTruncation());
        follow(keys, TABLE, "INSERT INTO subject VALUES (1, 'a'), (2, 'b')")
                .sql(
                        "INSERT INTO subject VALUES (3, 'c')",
                        "TRUNCATE TABLE subject",
                        "INSERT INTO subject VALUES (1, 'a'), (4, 'd')")
                .run();

        assertThat(
                        keys.contains("history")
                                ? job.rows("id", "name", "is_current")
                                : keys.contains("append") ? job.rows("id", "name") : job.rows())
                .containsExactly(expected.split("; ", -1));
        assertThat(job.verify()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "history", "append"})
    void aLargeValueThatAnUpdateLeavesAloneIsKept(String write) throws IOException {
        Random random = new Random(1);
        Supplier<String> large = () -> "'" + new BigInteger(30_000, random).toString(36) + "'";
        follow(
                        "write: " + write,
                        "CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, n integer, a " + source.longTextType()
                                + " NOT NULL, b " + source.longTextType() + ")",
                        "INSERT INTO subject VALUES (1, 0, " + large.get() + ", " + large.get() + "), (2, 0, "
                                + large.get() + ", NULL), (3, 0, " + large.get() + ", " + large.get() + ")")
                .sql("UPDATE subject SET b = " + large.get() + " WHERE id = 1", "UPDATE subject SET n = 1")
                .run();
        assertThat(job.verify()).isEmpty();

        job.sql(
                        "INSERT INTO subject VALUES (4, 0, " + large.get() + ", NULL)",
                        "UPDATE subject SET n = 2",
                        "UPDATE subject SET id = 9 WHERE id = 1",
                        "UPDATE subject SET id = 1 WHERE id = 2",
                        "UPDATE subject SET id = 2 WHERE id = 9",
                        "UPDATE subject SET id = 40 WHERE id = 4",
                        "UPDATE subject SET b = NULL WHERE id = 3")
                .run();
        assertThat(job.verify()).isEmpty();
    }
}
