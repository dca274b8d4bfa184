package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The launcher's commands, on good and on bad input. */
class CommandLineIT {
    private static final Postgres DATABASE = Postgres.newDatabase();

    @TempDir
    Path directory;

    @BeforeAll
    static void fill() {
        DATABASE.execute(
                "CREATE TABLE item AS SELECT n AS id, 'item ' || n AS \"item name\" FROM generate_series(1, 59) AS n",
                "CREATE TABLE größe AS SELECT 1 AS id",
                "CREATE TABLE audit_log (id integer)",
                "CREATE VIEW cheap AS SELECT * FROM item WHERE id <= 10",
                "CREATE SCHEMA bad",
                "CREATE TABLE bad.dates (id integer PRIMARY KEY, day date)",
                "INSERT INTO bad.dates VALUES (4711, 'infinity')");
    }

    @Test
    void validatesRunsAndShowsAJob() throws Exception {
        Path job = DATABASE.writeJob(directory, "shop", """
                - from: public.*
                  exclude: [public.audit_*]
                - {from: item, to: dbo.items, write: append}
                - {query: 'select count(*) as total from item;', to: totals}
                """);
        Path lake = directory.resolve("lake");
        Cli.Outcome validated = Cli.call("validate", job);
        assertThat(validated.exitCode()).isZero();
        assertThat(validated.out())
                .contains(
                        "public.item -> dbo.items (read: full, write: append): creates the table", "is named item_name")
                .containsPattern("total +bigint +long");
        assertThat(lake).doesNotExist();

        assertThat(Cli.start(Map.of("LC_ALL", "C"), "run", job).finish().exitCode())
                .isZero();
        Path data = directory.resolve("data");
        Cli.Outcome second = Cli.call("run", job, "--json", "--data-dir", data);

        assertThat(second.exitCode()).isZero();
        assertThat(second.out()).hasLineCount(1).contains("\"status\":\"succeeded\"");
        assertThat(second.run().tables())
                .extracting(TableReport::name, TableReport::rowsRead, TableReport::rowsWritten)
                .containsExactly(
                        tuple("public.cheap", 10L, 10L),
                        tuple("public.größe", 1L, 1L),
                        tuple("dbo.items", 59L, 59L),
                        tuple("totals", 1L, 1L));
        assertThat(data).isEmptyDirectory();
        assertThat(Cli.call("show", job).out())
                .contains(
                        "public.cheap: 10 rows, version 1",
                        "public.größe: 1 row",
                        "dbo.items: 118 rows",
                        "by the job shop");
        assertThat(Cli.call("show", job, "totals").out()).contains("59").doesNotContain("dbo.items");
    }

    @Test
    void failingTablesDoNotStopTheOthers() throws Exception {
        Cli.Outcome outcome = Cli.call(
                "run",
                DATABASE.writeJob(directory, "shop", "- from: absent\n- from: bad.dates\n- from: item"),
                "--json");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.run().tables())
                .extracting(TableReport::status)
                .containsExactly(Status.FAILED, Status.FAILED, Status.SUCCEEDED);
        assertThat(outcome.err())
                .contains(
                        "shop.yaml:5, table absent: the source has no such table",
                        "shop.yaml:6, table bad.dates, column day",
                        "id = 4711");
        assertThat(directory.resolve("lake").toFile().list()).containsExactlyInAnyOrder("public", "_lakeferry");
    }

    static Stream<Arguments> badInput() throws IOException {
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Stream.of(
                    arguments("from:", "form:", 2, "shop.yaml:5: unknown key 'form'"),
                    arguments(
                            "from: item",
                            "{from: item, write: upsert}",
                            2,
                            "shop.yaml:5: 'upsert' is not a value of write"),
                    arguments("from: item", "from: nothing.*", 2, "shop.yaml:5: nothing.* selects no table"),
                    arguments(
                            Postgres.PASSWORD,
                            "${env:NOT_SET_ANYWHERE}",
                            2,
                            "shop.yaml:2, source: the environment variable"),
                    arguments(
                            "from: item", "from: absent", 1, "shop.yaml:5, table absent: the source has no such table"),
                    arguments(
                            Postgres.PASSWORD, "wrong-secret", 1, "shop.yaml:2, source: the source refused the login"),
                    arguments(
                            DATABASE.url(),
                            "jdbc:postgresql://127.0.0.1:" + closed.getLocalPort() + "/x?password=wrong-secret",
                            1,
                            "shop.yaml:2, source: cannot reach"),
                    arguments("./lake", "./shop.yaml/lake", 1, "shop.yaml:3, destination: cannot use the folder"));
        }
    }

    @ParameterizedTest
    @MethodSource("badInput")
    void badInputGetsOneMessageAndChangesNothing(String good, String bad, int exitCode, String message)
            throws Exception {
        Path job = DATABASE.writeJob(directory, "shop", "- from: item");
        Files.writeString(job, Files.readString(job).replace(good, bad));

        for (String command : List.of("run", "validate")) {
            Cli.Outcome outcome = Cli.call(command, job);

            assertThat(outcome.err())
                    .startsWith("error: ")
                    .contains(message)
                    .hasLineCount(2)
                    .doesNotContain("Exception", "wrong-secret", Postgres.PASSWORD);
            assertThat(outcome.exitCode()).isEqualTo(exitCode);
            // A table that fails is put on record for --failed.
            try (Stream<Path> files = Files.walk(directory)) {
                assertThat(files.filter(Files::isRegularFile)
                                .map(file -> file.getFileName().toString())
                                .filter(name -> !name.startsWith("failed-")))
                        .containsExactly("shop.yaml");
            }
        }
    }

    @Test
    void badUsageExitsWithTwo() throws Exception {
        assertThat(Cli.call().exitCode()).isEqualTo(2);
        assertThat(Cli.call("run").exitCode()).isEqualTo(2);
        assertThat(Cli.call("run", directory.resolve("absent.yaml"))).satisfies(outcome -> {
            assertThat(outcome.exitCode()).isEqualTo(2);
            assertThat(outcome.err()).contains("absent.yaml: cannot read the file");
        });
    }
}
