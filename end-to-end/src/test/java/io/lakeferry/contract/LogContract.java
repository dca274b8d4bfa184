package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.job.Endpoint;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a source's log must deliver, beyond {@link FollowingContract}. */
public abstract class LogContract extends FollowingContract {
    protected LogContract() {
        super(Target.DELTA);
    }

    protected abstract List<TypeCase> types();

    /** Values that a full read refuses. */
    protected abstract List<TypeCase> refusedValues();

    /** Makes the source forget changes that the table has not taken. */
    protected abstract void loseLog();

    /** Does what the DBA must after the table's columns have changed. */
    protected void altered() {}

    /** Runs what the DBA is told for a login whose password is {@code x}, and returns that. */
    protected String[] assertFollowsOnceTheDbaHasActed(String user, String cdcKeys) {
        try (Scenario reader =
                new Scenario(new Endpoint("source", source.endpoint().url(), user, "x", "/"), directory)) {
            String[] statements = reader.entry("read: cdc").cdc(cdcKeys).statementsForTheDba();
            source.execute(statements);
            reader.run();
            source.execute("INSERT INTO subject VALUES (1, 'a')");
            assertThat(reader.written()).isEqualTo(1);
            return statements;
        }
    }

    protected void assertReloadsAMirror(String... hidden) throws IOException {
        follow("", TABLE, "INSERT INTO subject VALUES (1, 'a')").sql(hidden).run();
        assertThat(job.notes()).contains("all rows are read");
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void everyTypeArrivesAsInAFullRead() {
        String[] statements = TypeCase.createTable("subject", types());
        source.execute(statements[0]);
        load("");
        source.execute(statements[1], statements[2]);

        assertThat(job.written()).isEqualTo(2);
        List<List<String>> rows = DirectCopy.texts(job.table());
        List<List<String>> expected = TypeCase.expectedRows(types());
        assertThat(IntStream.range(0, types().size())
                        .filter(index -> !rows.get(0)
                                .get(index + 1)
                                .equals(expected.get(0).get(index + 1)))
                        .mapToObj(index ->
                                types().get(index) + " came as " + rows.get(0).get(index + 1)))
                .isEmpty();
        assertThat(rows).isEqualTo(expected);
    }

    @Test
    void aValueThatAFullReadRefusesFailsTheTableUntilItIsMended() {
        List<TypeCase> cases = refusedValues();
        follow("", TypeCase.createTable("subject", cases)[0], "INSERT INTO subject (id) VALUES (7)");
        for (int index = 0; index < cases.size(); index++) {
            assertThat(job.sql("UPDATE subject SET c" + index + " = "
                                    + cases.get(index).literal())
                            .refusal())
                    .contains("column c" + index, cases.get(index).value(), "id = 7");
            job.sql("UPDATE subject SET c" + index + " = NULL");
        }
        assertThat(job.written()).isEqualTo(1);
    }

    @Test
    void nullIsNotTakenForTheDefault() {
        follow(
                        "",
                        "CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, n integer DEFAULT 7, name varchar(9) DEFAULT 'x')")
                .sql("INSERT INTO subject VALUES (1, NULL, NULL)", "INSERT INTO subject (id) VALUES (2)")
                .run();

        assertThat(job.rows()).containsExactly("1 <null> <null>", "2 7 x");
    }

    protected List<String> awkwardNames() {
        return List.of("Order Details", "a]b,(c", "a\"b", "a.b", "select", "größe", "../x`'100%", "[q]", "a\\b");
    }

    @Test
    void aNameThatDebeziumWouldMistakeIsRefused() {
        job.sql("CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, \"'q'\" integer)");
        enable("subject");

        assertThat(job.entry("read: cdc").refusal()).contains("start or end with a quote: 'q'");
    }

    @Test
    void namesAreOnlyNames() {
        for (String name : awkwardNames()) {
            String quoted = '"' + name.replace("\"", "\"\"") + '"';
            try (Scenario named = new Scenario(
                    source,
                    directory,
                    DirectCopy.delta(directory.resolve("lake" + awkwardNames().indexOf(name))))) {
                named.entry("from: " + Json.toText(quoted) + ", read: cdc")
                        .sql("CREATE TABLE " + quoted + " (id integer NOT NULL PRIMARY KEY, " + quoted + " integer)");
                enable(name);
                named.run();
                named.sql("INSERT INTO " + quoted + " VALUES (1, 2)").run();

                assertThat(named.rows()).as(name).containsExactly("1 2");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "history", "append"})
    void columnsThatAreAddedWidenedOrDroppedFollow(String write) {
        follow(
                        "write: " + write,
                        "CREATE TABLE subject (id integer NOT NULL PRIMARY KEY, old integer, n smallint)",
                        "INSERT INTO subject VALUES (1, 1, 1)")
                .sql(
                        "INSERT INTO subject VALUES (2, 2, 2)",
                        "ALTER TABLE subject ADD name varchar(9)",
                        "ALTER TABLE subject DROP COLUMN old");
        altered();
        job.sql("INSERT INTO subject VALUES (3, 3, 'c')").run();
        assertThat(job.notes())
                .contains("column name is new, and NULL in older rows")
                .doesNotContain("all rows are read");

        job.sql("INSERT INTO subject VALUES (4, -4, 'd')", "ALTER TABLE subject ALTER COLUMN n SET DATA TYPE bigint");
        altered();
        job.sql("INSERT INTO subject VALUES (5, 5000000000, 'e')").run();
        assertThat(job.rows("id", "n", "name"))
                .containsExactly("1 1 <null>", "2 2 <null>", "3 3 c", "4 -4 d", "5 5000000000 e");
    }

    @Test
    void aColumnAddedWithADefaultReloadsAMirror() {
        follow("", TABLE, "INSERT INTO subject VALUES (1, 'a')")
                .sql("ALTER TABLE subject ADD n integer DEFAULT 7 NOT NULL");
        altered();
        job.run();

        assertThat(job.notes()).contains("column n was added with a default, so all rows are read and merged");
        assertThat(job.rows()).containsExactly("1 a 7");
    }

    @Test
    void aColumnAddedWithADefaultStopsAHistoryUntilItIsReset() {
        follow("write: history", TABLE, "INSERT INTO subject VALUES (1, 'a')")
                .sql("UPDATE subject SET name = 'b'", "ALTER TABLE subject ADD n integer DEFAULT 7 NOT NULL");
        altered();
        assertThat(job.refusal()).contains("column n was added with a default", "--keep-rows", "--keep-position");

        job.reset(Reset.KEEP_POSITION);
        job.run();
        job.reset(Reset.KEEP_ROWS);
        job.run();
        assertThat(job.rows("name", "n", "is_current")).containsExactly("a <null> false", "b 7 true", "b <null> false");
    }

    @Test
    void aLogThatHasLostChangesFailsTheTableUntilItIsReset() {
        follow("", TABLE).sql("INSERT INTO subject VALUES (1, 'a')");
        loseLog();
        assertThat(job.refusal()).contains("lakeferry reset");

        job.reset(Reset.REPLACE);
        job.run();
        assertThat(job.sql("INSERT INTO subject VALUES (2, 'b')").written()).isEqualTo(1);
        assertThat(job.rows()).containsExactly("1 a", "2 b");
    }
}
