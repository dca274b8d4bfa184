package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Target;
import io.lakeferry.contract.WatermarkContract;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.job.Endpoint;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A source whose transactions cannot be seen, so that only the lookback protects late rows. */
class H2WatermarkIT extends WatermarkContract {
    H2WatermarkIT() {
        super(Target.DELTA);
    }

    @Override
    protected Scenario scenario(Path directory, Destination destination) {
        return new Scenario(emptyDatabase(), UnaryOperator.identity(), directory, destination);
    }

    private static Endpoint emptyDatabase() {
        return new Endpoint(
                "source",
                "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
                "reader",
                "secret",
                "/");
    }

    @Override
    protected String rowVersionType() {
        return "binary(8)";
    }

    @Override
    protected String caseInsensitiveTextType() {
        return "varchar_ignorecase(9)";
    }

    @ParameterizedTest
    @CsvSource({"id, 10001", "mark, 61"})
    void theRunAfterAFirstLoadReadsAStatedDistanceAgain(String watermark, long rows) {
        job.entry("read: watermark, watermark: " + watermark)
                .sql(
                        "CREATE TABLE subject AS SELECT n AS id, dateadd(MINUTE, n, TIMESTAMP '2024-01-01 00:00:00') AS mark FROM system_range(1, 30000) AS numbers (n)")
                .run();

        assertThat(job.run()).extracting(Outcome::written, Outcome::unchanged).containsExactly(0L, rows);
    }

    @Test
    void timesBelowAMicrosecondAreNeitherMissedNorDoubled() {
        job.entry("read: watermark, watermark: mark, lookback: 0s")
                .sql(
                        "CREATE TABLE subject (id integer, mark timestamp(7))",
                        "INSERT INTO subject VALUES (1, '2024-01-01 00:00:00.0000008')")
                .run();

        assertThat(job.sql("INSERT INTO subject VALUES (2, '2024-01-01 00:00:00.0000009')")
                        .written())
                .isEqualTo(1);
        assertThat(job.run()).extracting(Outcome::written, Outcome::unchanged).containsExactly(0L, 1L);
    }
}
