package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Target;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merge, history, deletes, resets and verification, from PostgreSQL into every destination. */
@ParameterizedClass
@EnumSource(Target.class)
class WriteModesIT {
    private static final Postgres DATABASE = Postgres.newDatabase();
    private static final String BY_WATERMARK = "read: watermark, watermark: mark, ";

    private final Target target;
    private Scenario job;

    WriteModesIT(Target target) {
        this.target = target;
    }

    private String ifDelta(String settings) {
        return target == Target.DELTA ? settings : "";
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        job = new Scenario(DATABASE, directory, target.empty(directory))
                .sql(
                        "DROP TABLE IF EXISTS subject",
                        "CREATE TABLE subject (id integer PRIMARY KEY, name text, mark integer)",
                        "INSERT INTO subject VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)");
    }

    @AfterEach
    void close() {
        if (job != null) {
            job.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", deletionVectors: true", ", partitionBy: name, columnMapping: true"})
    void aFullMergeWritesOnlyWhatChangedAndDeletesOnlyWhenAsked(String storage) throws IOException {
        job.entry("write: merge" + ifDelta(storage)).run();
        assertThat(job.run().committed()).isFalse();

        assertThat(job.sql(
                                "UPDATE subject SET name = NULL WHERE id = 1",
                                "DELETE FROM subject WHERE id = 2",
                                "INSERT INTO subject VALUES (4, 'd/%', 4)")
                        .written())
                .isEqualTo(2);
        assertThat(job.rows()).containsExactly("1 <null> 1", "2 b 2", "3 c 3", "4 d/% 4");
        assertThat(job.verify()).containsExactly("extra [id = 2]");

        assertThat(job.entry("write: merge, deleteMissing: true" + ifDelta(storage))
                        .verify())
                .containsExactly("EXTRA [id = 2]");
        assertThat(job.run()).extracting(Outcome::written, Outcome::deleted).containsExactly(0L, 1L);
        assertThat(job.rows()).containsExactly("1 <null> 1", "3 c 3", "4 d/% 4");
        assertThat(job.sql("TRUNCATE subject").run().deleted()).isEqualTo(3);
        assertThat(job.rows()).isEmpty();
        assertThat(Lake.uncommittedFiles(job.folder())).isEmpty();
    }

    @Test
    void aFlagMarksDeletedRowsUntilTheyReturn() throws IOException {
        job.entry("write: merge, deleteMissing: true, deleteFlag: is deleted").run();

        assertThat(job.sql("DELETE FROM subject WHERE id > 1").run().deleted()).isEqualTo(2);
        assertThat(job.run().committed()).isFalse();
        assertThat(job.sql("INSERT INTO subject VALUES (2, 'b', 2)").written()).isEqualTo(1);
        assertThat(job.rows("id", target == Target.DELTA ? "is_deleted" : "is deleted"))
                .containsExactly("1 false", "2 false", "3 true");
        assertThat(job.verify()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", deletionVectors: true", ", partitionBy: is_current"})
    void aHistoryGetsAVersionOnlyWhereAValueChanged(String storage) throws IOException {
        job.entry("write: history" + ifDelta(storage)).run();
        job.sql(
                        "UPDATE subject SET name = 'new' WHERE id = 1",
                        "UPDATE subject SET name = name",
                        "DELETE FROM subject WHERE id = 2")
                .run();
        assertThat(job.run().committed()).isFalse();
        job.sql("INSERT INTO subject VALUES (2, 'b', 2)").run();

        assertThat(job.rows("id", "name", "is_current"))
                .containsExactly("1 a false", "1 new true", "2 b false", "2 b true", "3 c true");
        assertThat(job.rows("is_current", "valid_to"))
                .filteredOn(row -> row.equals("true <null>"))
                .hasSize(3);
        assertThat(job.rows("name", "valid_to").get(0).substring("a ".length()))
                .isEqualTo(job.rows("name", "valid_from").get(4).substring("new ".length()));
        assertThat(job.verify()).isEmpty();
        assertThat(job.entry("write: merge").refusal()).contains("holds history");
    }

    @Test
    void aHistoryWithoutItsWatermarkIgnoresATouch() {
        job.entry(BY_WATERMARK + "write: history, columns: {mark: {skip: true}}")
                .run();

        assertThat(job.sql(
                                "UPDATE subject SET mark = 4 WHERE id = 1",
                                "UPDATE subject SET mark = 5, name = 'new' WHERE id = 2")
                        .written())
                .isEqualTo(1);
        assertThat(job.rows("id", "name", "is_current"))
                .containsExactly("1 a true", "2 b false", "2 new true", "3 c true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mark",
                "'a prefix that is longer than one piece ' || mark",
                "(mark - 4.5)::numeric(30,1)",
                "(mark - 5) * 2.5",
                "timestamp '1969-12-28' + mark * interval '1 day'"
            })
    void ofOneKeyTwiceTheLatestWins(String order) {
        job.entry("query: \"select id, name, " + order + " as mark from subject\", " + BY_WATERMARK
                        + "write: merge, key: name")
                .sql("INSERT INTO subject VALUES (7, 'a', 7), (4, 'a', 4), (5, 'a', 4), (6, 'b', NULL)");

        assertThat(job.run()).extracting(Outcome::written, Outcome::superseded).containsExactly(3L, 4L);
        job.sql("INSERT INTO subject VALUES (8, 'd', 8)").run();
        job.repair(null, null);
        assertThat(job.rows("name", "id")).containsExactly("a 7", "b 2", "c 3", "d 8");
    }

    @Test
    void aRepairOfOldVersionsLeavesTheLatest() {
        job.entry(BY_WATERMARK + "write: merge, key: name")
                .sql("INSERT INTO subject VALUES (4, 'a', 4)")
                .run();

        assertThat(job.repair("1", "2").written()).isZero();
        assertThat(job.rows("name", "id")).contains("a 4");
    }

    @Test
    void oneKeyTwiceWithNoOrderIsRefusedByName() {
        job.sql("INSERT INTO subject VALUES (4, 'c', 3)");

        assertThat(job.entry("write: merge, key: name").refusal()).contains("the same key", "name = c");
        assertThat(job.entry(BY_WATERMARK + "write: merge, key: name").refusal())
                .contains("the same watermark", "name = c");
        assertThat(job.entry("query: select 1 as id, write: merge").refusal()).contains("needs a key");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from: subject, read: watermark, watermark: id",
                "query: select * from subject, read: watermark, watermark: mark, key: id",
                BY_WATERMARK + "key: name",
                BY_WATERMARK + "where: id > 0"
            })
    void aChangedSourceIsMergedAnewButStopsAnAppend(String changed) {
        job.entry(BY_WATERMARK + "write: merge").run();
        job.sql("UPDATE subject SET mark = 0 WHERE id = 1");

        assertThat(job.entry(changed + ", write: append").refusal()).contains("--keep-position", "--discard-rows");
        assertThat(job.entry(changed + ", write: merge").written()).isEqualTo(1);
        assertThat(job.notes()).contains("all rows are read and merged");
    }

    @Test
    void aTableThatTurnsToMergeOrToAnotherKeyEndsWithOneRowForEach() throws IOException {
        job.entry(BY_WATERMARK + "write: append").run();
        job.sql("UPDATE subject SET name = 'c', mark = 4 WHERE id = 1").run();

        job.entry(BY_WATERMARK + "write: merge").run();
        assertThat(job.rows()).containsExactly("1 c 4", "2 b 2", "3 c 3");
        job.entry(BY_WATERMARK + "write: merge, key: name").run();
        assertThat(job.rows()).containsExactly("1 c 4", "2 b 2");
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void keepingThePositionGoesOnUnderNewSettings() {
        job.entry(BY_WATERMARK + "write: append").run();
        for (String changed : List.of(BY_WATERMARK + "where: id > 0", "read: watermark, watermark: id")) {
            job.entry(changed)
                    .sql("INSERT INTO subject SELECT max(id) + 1, 'new', max(mark) + 1 FROM subject")
                    .reset(Reset.KEEP_POSITION);
            assertThat(job.run())
                    .extracting(Outcome::written, Outcome::unchanged)
                    .containsExactly(1L, 1L);
        }

        assertThat(job.rows("id")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aResetReplacesTheTableInOneCommitOrReloadsItByKey() {
        job.entry("read: watermark, watermark: id").run();
        DirectCopy.Staged begun = job.sql(
                        "UPDATE subject SET name = 'new' WHERE id = 1",
                        "DELETE FROM subject WHERE id = 2",
                        "INSERT INTO subject VALUES (4, 'd', 4)")
                .stage();

        job.reset(Reset.KEEP_ROWS);
        assertThatThrownBy(() -> job.copier().commit(begun)).hasMessageContaining("another run wrote the table");
        assertThat(job.written()).isEqualTo(2);
        assertThat(job.rows("id", "name")).containsExactly("1 new", "2 b", "3 c", "4 d");

        job.sql("ALTER TABLE subject ALTER mark TYPE " + (target == Target.DELTA ? "text" : "bigint"))
                .reset(Reset.REPLACE);
        long version = job.table().version();
        assertThat(job.rows()).hasSize(4);
        job.run();
        assertThat(job.table().version()).isEqualTo(version + 1);
        assertThat(job.written()).isZero();
        assertThat(job.rows("id", "name")).containsExactly("1 new", "3 c", "4 d");
        assertThat(job.entry("read: full").refusal()).contains("Spell out 'write: overwrite'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            write: overwrite                  | MISSING [id = 4]; CHANGED [id = 1]; EXTRA [id = 2]
            write: merge                      | MISSING [id = 4]; CHANGED [id = 1]; extra [id = 2]
            write: history                    | MISSING [id = 4]; CHANGED [id = 1]; EXTRA [id = 2]
            read: watermark, watermark: mark  | MISSING [id = 4]; changed [id = 1]; extra [id = 2]
            """)
    void verifyJudgesByTheMode(String entry, String expected) throws IOException {
        job.entry(entry).run();
        assertThat(job.verify()).isEmpty();

        job.sql(
                "UPDATE subject SET name = 'new' WHERE id = 1",
                "DELETE FROM subject WHERE id = 2",
                "INSERT INTO subject VALUES (4, 'd', 4)");

        assertThat(String.join("; ", job.verify())).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"from: subject", "query: select * from subject"})
    void verifyFindsDoubledRows(String source) throws IOException {
        job.entry(source + ", write: append").run();
        job.entry(source + ", write: append, where: id = 2").run();

        assertThat(job.entry(source + ", write: append").verify())
                .singleElement()
                .asString()
                .startsWith("doubled [id = 2");
        assertThat(job.entry(source + ", read: watermark, watermark: mark").verify())
                .singleElement()
                .asString()
                .startsWith("DOUBLED [id = 2");
    }

    @Test
    void aMergeSeesChangesThatAnEqualsSignWouldPassOver() {
        job.entry("write: merge, columns: {mark: {skip: true}}")
                .sql("ALTER TABLE subject ADD content bytea DEFAULT '\\x0102030405'")
                .run();

        job.sql(
                        "UPDATE subject SET name = 'A' WHERE id = 1",
                        "UPDATE subject SET name = 'b ' WHERE id = 2",
                        "UPDATE subject SET content = '\\x010203040500' WHERE id = 3")
                .run();

        assertThat(job.rows()).containsExactly("1 A 0x0102030405", "2 b  0x0102030405", "3 c 0x010203040500");
    }
}
