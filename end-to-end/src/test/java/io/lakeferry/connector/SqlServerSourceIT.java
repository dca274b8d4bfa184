package io.lakeferry.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.lakeferry.contract.KeyedSourceContract;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.fixture.SqlServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf(SqlServer.IS_AVAILABLE)
class SqlServerSourceIT extends KeyedSourceContract {
    private SqlServer database;

    @BeforeAll
    void createDatabase() {
        database = SqlServer.newDatabase();
    }

    @Override
    protected Endpoint endpoint() {
        return database.endpoint();
    }

    @Override
    protected String schema() {
        return database.schema();
    }

    @Override
    protected void clear() {
        database.clear();
    }

    @Override
    protected void execute(String... statements) {
        database.execute(Stream.of(statements).map(database::translate).toArray(String[]::new));
    }

    @Override
    protected List<TypeCase> types() {
        return Stream.concat(
                        TypeCase.load("sqlserver.txt").stream(), TypeCase.load("sqlserver-particular.txt").stream())
                .toList();
    }

    @Override
    protected boolean hasType(TypeCase type) {
        return !database.isBabelfish()
                || !(TypeCase.load("sqlserver-particular.txt").contains(type)
                        || refusedValues().contains(type));
    }

    @Override
    protected boolean findsName(String name) {
        return !database.isBabelfish() || !name.contains("\"");
    }

    @Override
    protected List<TypeCase> refusedValues() {
        return List.of(
                new TypeCase("nvarchar(5)", "CAST(0x00D8 AS nvarchar(5))", "", "not valid Unicode"),
                new TypeCase("ntext", "CAST(0x00D8 AS nvarchar(5))", "", "not valid Unicode"));
    }

    @Override
    protected String longTextType() {
        return "varchar(max)";
    }

    @Override
    protected String numbers(int count) {
        String digit = IntStream.range(0, 100).mapToObj(n -> "(" + n + ")").collect(joining(",", "(VALUES ", ")"));
        return "SELECT * FROM (SELECT a.d * 10000 + b.d * 100 + c.d + 1 AS n FROM " + digit + " a (d), " + digit
                + " b (d), " + digit + " c (d)) every WHERE n <= " + count;
    }

    /** The server keeps its count up to date. */
    @Override
    protected String analyze() {
        return "SELECT 1";
    }

    @Override
    protected List<Arguments> keys() {
        return List.of(
                Arguments.of("a int", "n"),
                Arguments.of("a bigint", "CASE WHEN n < 9 THEN 9223372036854775807 - n ELSE n END"),
                Arguments.of("a uniqueidentifier", "newid()"),
                Arguments.of(
                        "a datetime, b varchar(40)",
                        "CAST(CASE WHEN n < 9 THEN '20240101' ELSE '2024-09-29T03:00:00.003' END AS datetime), concat(choose(n % 3 + 1, 'a-''', 'B', 'é'), n)"));
    }

    @Test
    void aServerThatCannotProveItsNameIsRefusedUnlessTheUrlSaysOtherwise() {
        Endpoint given = endpoint();
        String url = given.url().replaceAll("(?i);(encrypt|trustServerCertificate)=\\w+", "");
        assumeFalse(url.equals(given.url()), "the server's certificate is trusted");

        try (Source strict = SourceConnector.find(new Endpoint("source", url, given.user(), given.password(), "/"))) {
            assertThatThrownBy(() -> strict.catalogue(new Cancellation()))
                    .hasMessageContainingAll("cannot be encrypted", "trustServerCertificate");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1 as a; delete from subject",
                "select 1 as a) x delete from subject select * from (select 1 as a",
                "exec sp_who"
            })
    void aQueryIsOneSelect(String query) {
        assertThatThrownBy(() -> copy(new Relation.Query(query))).hasMessageContaining("not a single SELECT");
    }
}
