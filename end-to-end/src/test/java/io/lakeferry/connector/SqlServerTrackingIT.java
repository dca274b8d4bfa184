package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Scenario;
import io.lakeferry.fixture.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(SqlServer.IS_AVAILABLE)
class SqlServerTrackingIT {
    @TempDir
    Path directory;

    private SqlServer database;
    private Scenario job;

    @BeforeEach
    void track() {
        database = SqlServer.newDatabase();

        boolean standsIn = database.isBabelfish();
        job = new Scenario(standsIn ? new TrackingStandIn().endpoint(database) : database.endpoint(), directory)
                .entry("read: cdc")
                .cdc("method: changeTracking");
        database.execute(
                "CREATE TABLE subject (id integer PRIMARY KEY, name nvarchar(9), twice AS (2 * id) PERSISTED)",
                "INSERT INTO subject (id, name) VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        if (standsIn) {
            TrackingStandIn.prepare(database);
        }
        String[] statements = job.statementsForTheDba();
        assertThat(String.join("\n", statements)).contains("SET CHANGE_TRACKING = ON", "ENABLE CHANGE_TRACKING;");
        if (standsIn) {
            TrackingStandIn.enable(database);
        } else {
            database.execute(statements);
        }
    }

    @AfterEach
    void close() {
        job.close();
    }

    private void change() {
        job.run();
        database.execute(
                "UPDATE subject SET name = 'unseen' WHERE id = 1",
                "UPDATE subject SET name = N'é' WHERE id = 1",
                "DELETE FROM subject WHERE id = 2",
                "UPDATE subject SET id = 30 WHERE id = 3",
                "INSERT INTO subject (id) VALUES (5)",
                "DELETE FROM subject WHERE id = 5");
        job.run();
    }

    @Test
    void netChangesArriveUntilTheyExpire() throws IOException {
        change();
        assertThat(job.rows()).containsExactly("1 é 2", "30 c 60");
        assertThat(job.verify()).isEmpty();
        assertThat(job.written()).isZero();

        database.execute("INSERT INTO subject (id) VALUES (4)", "TRUNCATE TABLE subject");
        if (database.isBabelfish()) {
            TrackingStandIn.expire(database);
        }
        assertThat(job.refusal()).contains("truncated", "lakeferry reset");
    }

    @Test
    void aHistoryHasAVersionForEachRound() {
        job.entry("read: cdc, write: history");
        change();

        assertThat(job.rows("id", "name", "is_current"))
                .containsExactlyInAnyOrder("1 a false", "1 é true", "2 b false", "3 c false", "30 c true");
    }
}
