package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Target;
import io.lakeferry.contract.WatermarkContract;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Postgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class PostgresWatermarkIT extends WatermarkContract {
    private static final Postgres DATABASE = Postgres.newDatabase();

    PostgresWatermarkIT(Target target) {
        super(target);
    }

    @Override
    protected Scenario scenario(Path directory, Destination destination) {
        DATABASE.clear();
        return new Scenario(DATABASE, directory, destination);
    }

    @Override
    protected String rowVersionType() {
        return "bytea";
    }

    @Override
    protected String caseInsensitiveTextType() {
        DATABASE.execute("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        return "text COLLATE loose";
    }

    @Test
    void aReadOnlyLoginSeesATransactionThatHasOnlyTakenItsTime(@TempDir Path directory) throws SQLException {
        String reader = "reader_" + UUID.randomUUID().toString().replace("-", "");
        job.sql(
                "CREATE TABLE subject (id integer, mark timestamptz DEFAULT now() - interval '1 hour')",
                "INSERT INTO subject VALUES (1)",
                "CREATE ROLE " + reader + " LOGIN PASSWORD 'p'",
                "GRANT USAGE ON SCHEMA public TO " + reader,
                "GRANT SELECT ON subject TO " + reader);
        try (Scenario limited = new Scenario(new Endpoint("source", DATABASE.url(), reader, "p", "/"), directory)
                .entry("read: watermark, watermark: mark")) {
            limited.run();
            try (Connection slow = job.begin("SELECT 1")) {
                job.sql("INSERT INTO subject VALUES (3)");
                limited.run();
                assertThat(limited.notes()).contains("an open transaction (process ");
                Scenario.execute(slow, "INSERT INTO subject VALUES (2)");
                slow.commit();
            }
            limited.run();

            assertThat(limited.notes()).isEmpty();
            assertThat(limited.rows("id")).containsExactly("1", "2", "3");
            assertThat(limited.stage().splits()).as("an idle run reads no rows").isEmpty();
        }
    }

    @Test
    void aTimeThatWasTakenJustBeforeItsTransactionIsNotMissed() {
        Instant taken = Instant.now().minusMillis(10);
        job.entry("read: watermark, watermark: mark")
                .sql(
                        "CREATE TABLE subject (id integer, mark timestamptz)",
                        "INSERT INTO subject VALUES (2, '" + taken.plusMillis(1) + "')");
        job.run();

        job.sql("INSERT INTO subject VALUES (1, '" + taken + "')").run();

        assertThat(job.rows("id")).containsExactly("1", "2");
    }

    @Test
    void aTransactionThatIsPreparedStillHoldsTheWindow() throws SQLException {
        job.entry("read: watermark, watermark: id")
                .sql("CREATE TABLE subject (id integer)", "INSERT INTO subject VALUES (1)")
                .run();
        try (Connection slow = job.begin("INSERT INTO subject VALUES (2)")) {
            job.sql("INSERT INTO subject VALUES (3)").run();
            Scenario.execute(slow, "PREPARE TRANSACTION 'slow'");
        }
        job.sql("INSERT INTO subject VALUES (4)").run();
        job.sql("COMMIT PREPARED 'slow'").run();

        assertThat(job.rows()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void rowsThatAreWrittenElsewhereFallBackOnTheLookback() {
        job.entry("read: watermark, watermark: id")
                .sql(
                        "CREATE TABLE base AS SELECT 2 AS id",
                        "CREATE MATERIALIZED VIEW kept AS TABLE base",
                        "CREATE VIEW subject AS TABLE kept")
                .run();

        job.sql("INSERT INTO base VALUES (1)", "REFRESH MATERIALIZED VIEW kept").run();

        assertThat(job.rows()).containsExactly("1", "2");
    }

    @Test
    void paddedAndNumericKeysAreComparedAsTheSourceDoes() {
        job.entry("read: watermark, watermark: mark, write: merge, key: [code, amount]")
                .sql(
                        "CREATE TABLE subject (code bpchar, amount numeric, mark numeric)",
                        "INSERT INTO subject VALUES ('a', 10.0, 9), ('a ', 10, 10), ('a', 1, -1)")
                .run();

        job.sql("INSERT INTO subject VALUES ('a', 1.00, 11)").run();

        assertThat(job.rows()).containsExactly("a  10 10", "a 1.00 11");
    }

    @Test
    void aTableThatWasRefilledFromLowerValuesIsReported() {
        job.entry("read: watermark, watermark: id")
                .sql("CREATE TABLE subject AS SELECT 5 AS id")
                .run();

        job.sql("TRUNCATE subject", "INSERT INTO subject VALUES (1)").run();

        assertThat(job.notes()).contains("no row of the source reaches the last watermark");
    }
}
