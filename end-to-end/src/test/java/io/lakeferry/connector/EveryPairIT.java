package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type of every source, into every database and out of it again. */
class EveryPairIT {
    @TempDir
    Path directory;

    static Stream<Arguments> pairs() {
        return Stream.of(Vendor.values())
                .flatMap(from -> Stream.of(Vendor.values()).map(to -> Arguments.of(from, to)));
    }

    /** A value either arrives, or is one that the destination is known not to hold and is refused by name. */
    @ParameterizedTest
    @MethodSource("pairs")
    void eachValueArrivesOrIsRefused(Vendor from, Vendor to) throws IOException {
        TestDatabase source = from.emptySource();
        TestDatabase destination = to.emptyDestination();
        if (from == Vendor.POSTGRESQL) {
            source.execute(PostgresSourceIT.USER_TYPES);
        }
        List<TypeCase> cases = new ArrayList<>(types(from, destination));
        List<TypeCase> unfit =
                cases.stream().filter(type -> from != to && isUnfit(type, to)).toList();
        cases.removeAll(unfit);

        try (Scenario job = new Scenario(source, directory, DestinationConnector.find(destination.endpoint()))) {
            job.entry("from: " + source.schema() + ".subject, write: merge");
            for (TypeCase type : unfit) {
                source.execute(TypeCase.createTable("subject", List.of(type)));
                assertThat(job.refusal()).as(type.toString()).contains("column c0", "id = 1");
                source.execute("DROP TABLE subject");
            }
            source.execute(TypeCase.createTable("subject", cases));
            job.run();

            assertArrived(job, cases);
            assertThat(job.verify()).isEmpty();
            assertThat(job.written()).isZero();
            source.execute("UPDATE subject SET id = 3 - id + 10", "UPDATE subject SET id = id - 10");
            assertThat(job.written()).isEqualTo(2);
            assertThat(job.verify()).isEmpty();
        }
    }

    /** One column of another type would have the whole table staged. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQL_SERVER"})
    void theCommonTypesFillANewTableInSqlServerDirectly(Vendor from) throws IOException {
        TestDatabase destination = Vendor.SQL_SERVER.emptyDestination();
        TestDatabase source = from.emptySource();
        List<TypeCase> cases = types(from, destination).stream()
                .filter(type -> type.sourceType()
                                .matches(
                                        "(boolean|bit|(tiny|small|big)?int(eger)?|real|date|timestamp(?!\\()|datetime2(?=\\()|bytea|(numeric|decimal|n?(var)?char|(var)?binary)(?=\\())(\\([\\w,]+\\))?")
                        && !isUnfit(type, Vendor.SQL_SERVER))
                .toList();
        source.execute(TypeCase.createTable("subject", cases));
        try (Scenario job = new Scenario(source, directory, DestinationConnector.find(destination.endpoint()))) {
            DirectCopy.Staged staged =
                    job.entry("from: " + source.schema() + ".subject").stage();
            assertThat(destination.stagingTables()).singleElement().asString().endsWith("_all");
            job.copier().commit(staged);
            assertArrived(job, cases);
            assertThat(job.verify()).isEmpty();
        }
    }

    /** Babelfish reads past the end of a bulk copy's number of 38 digits. */
    private static List<TypeCase> types(Vendor from, TestDatabase destination) {
        boolean babelfish = destination instanceof SqlServer server && server.isBabelfish();
        return TypeCase.load(
                        switch (from) {
                            case POSTGRESQL -> "postgresql.txt";
                            case MARIADB -> "mysql.txt";
                            case SQL_SERVER -> "sqlserver.txt";
                        })
                .stream()
                .filter(type -> !(babelfish && type.type().startsWith("decimal(38,")))
                .toList();
    }

    private static void assertArrived(Scenario job, List<TypeCase> cases) {
        List<String> arrived = DirectCopy.texts(job.table()).stream()
                .filter(row -> row.get(0).equals("1"))
                .findFirst()
                .orElseThrow();
        for (int index = 0; index < cases.size(); index++) {
            TypeCase type = cases.get(index);
            assertThat(plain(arrived.get(index + 1), type)).as(type.toString()).isEqualTo(plain(type.value(), type));
        }
    }

    private static boolean isUnfit(TypeCase type, Vendor to) {
        boolean odd = type.value().matches("NaN|-?Infinity") && !type.type().equals("string");
        return (to != Vendor.POSTGRESQL && (odd || type.value().startsWith("-0043")))
                || type.value().matches("24:00:00|-838:.*")
                || (to != Vendor.SQL_SERVER
                        && type.literal().contains("+05:45")
                        && type.sourceType().startsWith("datetimeoffset"));
    }

    /** Without what is only spelling: a GUID's letter case, a time's last zeros, the sign of zero, and the quotes of a list in JSON. */
    private static String plain(String value, TypeCase type) {
        if (type.type().startsWith("array")) {
            return value.replaceAll("[\" \\\\<>]", "");
        }
        return value.matches("[-\\p{XDigit}]{36}")
                ? value.toLowerCase(Locale.ROOT)
                : value.replaceFirst("^(\\d\\d:\\d\\d:\\d\\d(\\.\\d*[1-9])?)\\.?0*$", "$1")
                        .replaceFirst("^-0\\.0$", "0.0");
    }
}
