package io.lakeferry.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.KeyedSourceContract;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.MariaDb;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;

class MariaDbSourceIT extends KeyedSourceContract {
    static final List<TypeCase> REFUSED = List.of(
            new TypeCase("date", "'0000-00-00'", "date", "no calendar"),
            new TypeCase("date", "'2024-00-15'", "date", "no calendar"),
            new TypeCase("datetime", "'0000-00-00 00:00:00'", "timestamp", "no calendar"),
            new TypeCase("tinyint(1)", "2", "boolean", "other than 0 or 1"));

    private final MariaDb database = MariaDb.newDatabase();

    @Override
    protected Endpoint endpoint() {
        return database.endpoint();
    }

    @Override
    protected String schema() {
        return database.schema();
    }

    @Override
    protected void execute(String... statements) {
        database.execute(Stream.of(statements)
                .map(sql -> sql.contains("ALTER") ? database.translate(sql) : sql)
                .toArray(String[]::new));
    }

    @Override
    protected List<TypeCase> types() {
        return TypeCase.load("mysql.txt");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return REFUSED;
    }

    @Override
    protected String longTextType() {
        return "longtext";
    }

    @Override
    protected String numbers(int count) {
        String digit = IntStream.range(0, 100)
                .mapToObj(n -> "SELECT " + n + " AS d")
                .collect(joining(" UNION ALL ", "(", ")"));
        return "SELECT * FROM (SELECT a.d * 10000 + b.d * 100 + c.d + 1 AS n FROM " + digit + " a, " + digit + " b, "
                + digit + " c) every WHERE n <= " + count;
    }

    @Override
    protected String analyze() {
        return "ANALYZE TABLE subject";
    }

    @Override
    protected List<Arguments> keys() {
        return List.of(
                Arguments.of("a int", "n"),
                Arguments.of("a bigint unsigned", "CASE WHEN n < 9 THEN 18446744073709551615 - n ELSE n END"),
                Arguments.of(
                        "a datetime(3), b varchar(40) COLLATE utf8mb4_general_ci",
                        "CASE WHEN n < 9 THEN '2024-01-01' ELSE '2024-09-29 03:00:00.5' END, concat(elt(n % 3 + 1, 'a\\''', 'B', 'é'), n)"));
    }

    @Test
    void aZeroDateBecomesNullOrTextOnlyOnRequest() {
        execute("CREATE TABLE subject (day date NOT NULL)", "INSERT INTO subject VALUES ('0000-00-00')");
        Endpoint lenient = database.endpoint("zeroDateTimeBehavior=CONVERT_TO_NULL");

        try (Scenario asText = new Scenario(database.endpoint(""), lake);
                Scenario asNull = new Scenario(
                        new Endpoint(
                                "",
                                lenient.url().replace("mariadb:", "mysql:"),
                                lenient.user(),
                                lenient.password(),
                                "/"),
                        lake)) {
            asText.entry("columns: {day: {type: string}}").run();
            assertThat(asText.rows()).containsExactly("0000-00-00");
            asNull.entry("read: full").run();
            assertThat(asNull.rows()).containsExactly("<null>");
        }
    }
}
