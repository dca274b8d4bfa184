package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Continuous jobs on the four services, which are killed while their sources are written. */
class LogFaultsIT {
    private static final long SEED = Long.getLong("lakeferry.seed", 1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String JOB = """
        schedule: {continuous: true}
        defaults: {read: cdc}
        tables:
          - {from: account, to: %1$s.mirror, deletionVectors: true}
          - {from: account, to: %1$s.flagged, deleteFlag: gone}
          - {from: account, to: %1$s.versions, write: history}
          - {from: account, to: %1$s.changes, write: append}
        """;

    @TempDir
    Path directory;

    private Optional<Preview> table(String schema, String name) {
        return DirectCopy.delta(directory.resolve("lake")).preview(new TableName(schema, name), 1_000_000);
    }

    /** Waits for two more commits, in each of which the transactions must be whole. */
    private void awaitProgress(String schema) {
        Set<String> positions = new HashSet<>();
        await().atMost(PATIENCE).until(() -> {
            table(schema, "mirror")
                    .filter(found -> !found.position().bookmark().log().overlaps())
                    .ifPresent(found -> {
                        assertThat(found.firstRows().stream()
                                        .mapToInt(row -> (Integer) row.get(1))
                                        .sum())
                                .isZero();
                        positions.add(found.position().bookmark().log().at());
                    });
            return positions.size() > 2;
        });
    }

    @Test
    void sourceAndDestinationEndEqual() throws Exception {
        Map<String, TestDatabase> sources =
                Map.of("postgres", Postgres.newLoggedDatabase(), "mariadb", MariaDb.newLoggedDatabase());
        List<RandomWrites> applications = new ArrayList<>();
        for (Map.Entry<String, TestDatabase> source : sources.entrySet()) {
            applications.add(new RandomWrites(source.getValue(), SEED));
            source.getValue().writeJob(directory, source.getKey(), "{url: ./lake}", JOB.formatted(source.getKey()));
        }
        AtomicBoolean stop = new AtomicBoolean();
        FutureTask<Boolean> writing = new FutureTask<>(() -> {
            while (!stop.get()) {
                for (RandomWrites application : applications) {
                    application.transact();
                }
                Thread.sleep(20);
            }
            return true;
        });
        new Thread(writing).start();
        try (Cluster cluster = new Cluster(directory, Map.of("LAKEFERRY_JOB_LEASE", "5s"))) {
            sources.keySet().forEach(cluster::request);
            Random random = new Random(SEED);
            for (String service : List.of("extractor", "loader", "job")) {
                sources.keySet().forEach(this::awaitProgress);
                Thread.sleep(random.nextInt(2000));
                cluster.process(service).destroyForcibly().waitFor();
                cluster.start(service);
            }
            sources.keySet().forEach(this::awaitProgress);
            stop.set(true);
            writing.get();

            for (String name : sources.keySet()) {
                await().atMost(PATIENCE).untilAsserted(() -> {
                    Cli.Outcome verified = Cli.call("verify", directory.resolve(name + ".yaml"));
                    assertThat(verified.exitCode())
                            .as(verified.out() + verified.err())
                            .isZero();
                });
                Preview changes = table(name, "changes").orElseThrow();
                int position =
                        changes.columns().stream().map(Column::name).toList().indexOf(Load.CHANGE_POSITION);
                assertThat(changes.firstRows().stream()
                                .filter(row -> !row.contains("load"))
                                .map(row -> row.get(position)))
                        .hasSizeGreaterThan(100)
                        .doesNotHaveDuplicates();
            }
        } finally {
            stop.set(true);
        }
    }
}
