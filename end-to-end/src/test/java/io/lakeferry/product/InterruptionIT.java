package io.lakeferry.product;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ctrl-C and kill -9 on the single process. */
class InterruptionIT {
    private final Postgres database = Postgres.newDatabase();

    @TempDir
    Path directory;

    @Test
    void ctrlCLeavesNothingBehind() throws Exception {
        Path table = directory.resolve("lake/public/gated");
        Path data = directory.resolve("data");
        try (Gate ignored = new Gate(database)) {
            Cli cli = Cli.start(
                    Map.of(),
                    "run",
                    database.writeJob(directory, "shop", "- from: gated"),
                    "--json",
                    "--data-dir",
                    data);
            Gate.awaitStaged(table);
            assertListensOnLoopbackOnly(cli.process());

            Checkout.signal(cli.process(), "INT");
            Cli.Outcome outcome = cli.finish();

            assertThat(outcome.exitCode()).isEqualTo(130);
            assertThat(outcome.run().status()).isEqualTo(Status.CANCELLED);
            assertThat(table).doesNotExist();
            assertThat(data).isEmptyDirectory();
            await().until(() -> database.value(
                            "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'lakeferry' AND datname = current_database()")
                    .equals("0"));
        }
    }

    /** Linux shows a process's sockets under /proc; elsewhere there is nothing to look at. */
    private static void assertListensOnLoopbackOnly(Process process) throws IOException {
        Path proc = Path.of("/proc/" + process.pid());
        if (!Files.exists(proc)) {
            return;
        }
        Set<String> descriptors = new HashSet<>();
        for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
            try {
                descriptors.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (NoSuchFileException ignored) {
                // Closed since the listing.
            }
        }
        List<String> addresses = new ArrayList<>();
        for (String protocol : List.of("tcp", "tcp6")) {
            Path sockets = proc.resolve("net/" + protocol);
            (Files.exists(sockets) ? Files.readAllLines(sockets) : List.<String>of())
                    .stream()
                            .map(line -> line.strip().split(" +", -1))
                            .filter(cells -> cells[3].equals("0A") && descriptors.contains("socket:[" + cells[9] + "]"))
                            .forEach(cells -> addresses.add(cells[1]));
        }
        assertThat(addresses).hasSize(2).allMatch(address -> address.contains("0100007F:"));
    }

    @Test
    void aKillLeavesTheOldTableOrTheNewAndTheNextRunWorks() throws Exception {
        int rows = 200_000;
        database.execute(
                "CREATE TABLE large (id integer, filler char(100)) WITH (fillfactor = 10)",
                "INSERT INTO large SELECT n, md5(n::text) FROM generate_series(1, " + rows + ") AS n");
        Path job = database.writeJob(directory, "shop", "- {from: large, write: append}");
        Path lake = directory.resolve("lake");
        Path table = lake.resolve("public/large");
        Path data = directory.resolve("data");
        assertThat(Cli.call("run", job).exitCode()).isZero();
        assertThat(Lake.dataFiles(table)).as("one file for each split").hasSizeGreaterThan(1);

        // The moments: at the first staged file, a little after it, and when the commit writes its position.
        Random random = new Random(2);
        for (int round = 0; round < 6; round++) {
            Path watched = round % 3 == 2 ? table.resolve("_lakeferry") : table;
            List<String> before = List.of(watched.toFile().list());
            long rowsBefore = Lake.preview(lake, "public", "large").rows();
            Process process =
                    Cli.start(Map.of(), "run", job, "--data-dir", data).process();
            await().pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !before.containsAll(List.of(watched.toFile().list())));
            process.waitFor(random.nextInt(List.of(1, 400, 60).get(round % 3)), TimeUnit.MILLISECONDS);
            process.destroyForcibly().waitFor();

            assertThat(Lake.preview(lake, "public", "large").rows()).isIn(rowsBefore, rowsBefore + rows);
        }

        long rowsBefore = Lake.preview(lake, "public", "large").rows();
        assertThat(Cli.call("run", job, "--data-dir", data).exitCode()).isZero();
        Preview after = DirectCopy.delta(lake)
                .preview(new TableName("public", "large"), Integer.MAX_VALUE)
                .orElseThrow();
        assertThat(after.firstRows().stream()
                        .collect(groupingBy(row -> row.get(0), counting()))
                        .values())
                .hasSize(rows)
                .containsOnly(rowsBefore / rows + 1);
        assertThat(Lake.uncommittedFiles(table)).isEmpty();
        assertThat(data).isEmptyDirectory();
    }
}
