package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Target;
import io.lakeferry.contract.Vendor;
import io.lakeferry.contract.WatermarkContract;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.fixture.SqlServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledIf(SqlServer.IS_AVAILABLE)
@ParameterizedClass
@EnumSource(Target.class)
class SqlServerWatermarkIT extends WatermarkContract {
    SqlServerWatermarkIT(Target target) {
        super(target);
    }

    @Override
    protected Scenario scenario(Path directory, Destination destination) {
        return new Scenario(Vendor.SQL_SERVER.emptySource(), directory, destination);
    }

    @Override
    protected String rowVersionType() {
        return "binary(8)";
    }

    @Override
    protected String caseInsensitiveTextType() {
        return "nvarchar(9) COLLATE Latin1_General_CI_AS";
    }

    @Override
    protected String exactTextType() {
        return "varchar(9) COLLATE Latin1_General_CS_AS";
    }

    @ParameterizedTest
    @CsvSource({"datetime, 003, 007", "datetime, 997, 997", "datetime2(7), 1234561, 1234562"})
    void theNewestTimeIsNeitherMissedNorDoubled(String type, String first, String second) {
        job.entry("read: watermark, watermark: mark, lookback: 0s, cutTimes: true")
                .sql(
                        "CREATE TABLE subject (id integer, mark " + type + ")",
                        "INSERT INTO subject VALUES (1, '2024-01-01T00:00:00." + first + "')")
                .run();

        assertThat(job.written()).isZero();
        assertThat(job.sql("INSERT INTO subject VALUES (2, '2024-01-01T00:00:00." + second + "')")
                        .written())
                .isEqualTo(1);
        assertThat(job.written()).isZero();
        assertThat(job.rows("id")).containsExactly("1", "2");
    }

    @Test
    void aRowVersionBringsUpdatesAndRowsThatCommitLate() throws SQLException {
        job.entry("read: watermark, watermark: version, write: merge")
                .sql(
                        "CREATE TABLE subject (id integer PRIMARY KEY, name varchar(9), version rowversion)",
                        "INSERT INTO subject (id, name) VALUES (1, 'a'), (2, 'b')")
                .run();

        try (Connection slow = job.begin("INSERT INTO subject (id, name) VALUES (3, 'late')")) {
            assertThat(job.sql("UPDATE subject SET name = 'new' WHERE id = 1").written())
                    .isEqualTo(1);
            slow.commit();
        }

        assertThat(job.written()).isEqualTo(1);
        assertThat(job.written()).isZero();
        assertThat(job.rows("id", "name")).containsExactly("1 new", "2 b", "3 late");
    }

    @Test
    void aQueryMayStartWithWithAndEndWithOrderBy() {
        job.entry(
                        "query: \"/* a /* nested */ select */ ;with [a)] as (select * from subject) select id, ')' as name from [a)] order by id; -- end\", read: watermark, watermark: id, write: merge, key: [id, name]")
                .sql("CREATE TABLE subject (id integer)", "INSERT INTO subject VALUES (1)")
                .run();

        assertThat(job.sql("INSERT INTO subject VALUES (2)").written()).isEqualTo(1);
        assertThat(job.rows()).containsExactly("1 )", "2 )");
    }
}
