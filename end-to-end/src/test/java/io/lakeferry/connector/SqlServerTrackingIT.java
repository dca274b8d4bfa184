package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Scenario;
import io.lakeferry.fixture.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Babelfish cannot parse CHANGETABLE, so this needs Microsoft's server. */
@EnabledIf(SqlServer.IS_AVAILABLE)
class SqlServerTrackingIT {
    @TempDir
    Path directory;

    @Test
    void netChangesArriveUntilTheyExpire() throws IOException {
        SqlServer database = SqlServer.newDatabase();
        assumeFalse(database.isBabelfish());
        try (Scenario job = new Scenario(database, directory, DirectCopy.delta(directory))
                .entry("read: cdc")
                .cdc("method: changeTracking")) {
            job.sql(
                    "CREATE TABLE subject (id integer PRIMARY KEY, name varchar(9), twice AS (2 * id))",
                    "INSERT INTO subject (id, name) VALUES (1, 'a'), (2, 'b'), (3, 'c')");
            database.execute(job.refusal()
                    .lines()
                    .dropWhile(line -> !line.contains("DBA"))
                    .skip(1)
                    .toArray(String[]::new));
            job.run();

            job.sql(
                            "UPDATE subject SET name = 'a2' WHERE id = 1",
                            "DELETE FROM subject WHERE id = 2",
                            "UPDATE subject SET id = 30 WHERE id = 3")
                    .run();
            assertThat(job.rows()).containsExactly("1 a2 2", "30 c 60");
            assertThat(job.verify()).isEmpty();

            assertThat(job.sql("INSERT INTO subject (id) VALUES (4)", "TRUNCATE TABLE subject")
                            .refusal())
                    .contains("truncated", "lakeferry reset");
        }
    }
}
