package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.LogContract;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbLogIT extends LogContract {
    @Override
    protected TestDatabase newSource() {
        return MariaDb.newLoggedDatabase();
    }

    @Override
    protected List<TypeCase> types() {
        return TypeCase.load("mysql.txt");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return MariaDbSourceIT.REFUSED;
    }

    @Override
    protected void loseLog() {
        String old = source.value("SHOW BINARY LOGS").split(" ", -1)[0];
        source.execute("FLUSH BINARY LOGS");
        String current = source.rows("SHOW BINARY LOGS").stream()
                .reduce((first, last) -> last)
                .orElseThrow()
                .split(" ", -1)[0];
        await().until(() -> {
            source.execute("PURGE BINARY LOGS TO '" + current + "'");
            return source.rows("SHOW BINARY LOGS").size() == 1 && !current.equals(old);
        });
    }

    @Test
    void typesThatTheLogPacksAgreeWithAFullRead() throws IOException {
        boolean mariaDb = source.value("SELECT version()").contains("MariaDB");
        follow(
                        "",
                        "CREATE TABLE subject (id integer PRIMARY KEY, t0 time, t1 time(1), t3 time(3), t6 time(6), d datetime(5), y year, b binary(4), s set('a','it''s','c'), e enum('x,y','z'), m mediumint, u mediumint unsigned,"
                                + " c char(200), w varchar(9) CHARACTER SET utf16, l varchar(9) CHARACTER SET latin1, big decimal(60,20), bits bit(64), j json, g "
                                + (mariaDb ? "uuid" : "point") + ")")
                .sql(
                        "INSERT INTO subject VALUES (1, '-838:59:59', '-00:00:00.5', '-01:02:03.045', '838:59:58.000001', '0001-01-01 00:00:00.00001', 0, X'0100', 'it''s,c', 'x,y', -8388608, 16777215, 'é ', '😀', X'8081E9', -1.5, 18446744073709551615,"
                                + " '{\"b\": [1, 2.5, 1e20, 1e-20, 100.0, null, true], \"a\": \"é\\n\"}', "
                                + (mariaDb ? "'123e4567-e89b-12d3-a456-426614174000'" : "point(1, 2)") + ")",
                        "FLUSH BINARY LOGS",
                        "INSERT INTO subject (id, s, y) VALUES (2, '', 2155)")
                .run();

        assertThat(job.table().rows()).isEqualTo(2);
        assertThat(job.verify()).isEmpty();
    }

    @Test
    void aKeyThatChangesOnlyItsLetterCaseStaysOneRow() {
        follow(
                        "",
                        "CREATE TABLE subject (id varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                        "INSERT INTO subject VALUES ('a'), ('b')")
                .sql(
                        "UPDATE subject SET id = 'A' WHERE id = 'a'",
                        "DELETE FROM subject WHERE id = 'b'",
                        "INSERT INTO subject VALUES ('B')")
                .run();

        assertThat(job.rows()).containsExactly("A", "B");
    }

    @Test
    void aCascadingForeignKeyIsRefused() {
        job.entry("read: cdc")
                .sql(
                        "CREATE TABLE parent (id integer PRIMARY KEY)",
                        "CREATE TABLE subject (id integer PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)");

        assertThat(job.refusal()).contains("a foreign key cascades into it");
    }

    @Test
    void anOrdinaryLoginIsToldJustWhatItsDbaMustRun() {
        String user = TestDatabase.newName().substring(0, 30);
        source.execute(TABLE, "CREATE USER " + user + " IDENTIFIED BY 'x'", "GRANT SELECT ON subject TO " + user);
        assertFollowsOnceTheDbaHasActed(user, "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE subject CHANGE name title varchar(20)",
                "ALTER TABLE subject DROP name; ALTER TABLE subject ADD name varchar(20)",
                "ALTER TABLE subject ADD n integer DEFAULT 1; ALTER TABLE subject ALTER n DROP DEFAULT",
                "DROP TABLE subject; " + TABLE,
                "CREATE TABLE ghost LIKE subject; ALTER TABLE ghost ADD n integer; RENAME TABLE subject TO old, ghost TO subject; INSERT INTO subject VALUES (2, 'b', 2)",
                "SET binlog_format = STATEMENT; UPDATE subject SET name = 'unseen'",
                "SET binlog_row_image = MINIMAL; UPDATE subject SET name = 'partial'",
                "XA START 'x'; DELETE FROM subject; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x'"
            })
    void aChangeThatTheLogDoesNotShowReloadsAMirror(String hidden) throws IOException {
        assertReloadsAMirror(hidden.split("; ", -1));
    }

    @Test
    void statementsThatChangeNoRowArePassedOver() {
        follow("write: history", TABLE)
                .sql(
                        "CREATE INDEX by_name ON subject (name)",
                        "CREATE TABLE copy LIKE subject",
                        "ALTER TABLE copy ADD FOREIGN KEY (id) REFERENCES subject (id)",
                        "ANALYZE TABLE subject",
                        "/* tool */ ALTER TABLE subject MODIFY name varchar(30) FIRST",
                        "INSERT INTO subject VALUES ('a', 1)")
                .run();

        assertThat(job.rows("id", "name")).containsExactly("1 a");
    }
}
