package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.contract.Lake;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The four services as separate processes, driven through the public topics. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServicesIT {
    private final Postgres database = Postgres.newDatabase();
    private Path directory;
    private Cluster cluster;

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        directory = temporary;
        database.execute(
                "CREATE TABLE item AS SELECT generate_series(1, 59) AS id",
                "CREATE TABLE dates AS SELECT 'private-value' AS id, date 'infinity' AS day");
        database.writeJob(directory, "shop", "- from: item\n- from: dates");
        database.writeJob(directory, "typo", "- from: item");
        Path typo = directory.resolve("typo.yaml");
        Files.writeString(
                typo,
                Files.readString(typo).replace(database.url(), database.url() + "/x?password=" + Postgres.PASSWORD));
        for (String service : Cluster.SERVICES) {
            database.writeJob(directory, service, "- {from: gated, to: " + service + ", write: append}");
        }
        cluster = new Cluster(directory, Map.of("LAKEFERRY_JOB_LEASE", "5s"));
    }

    @AfterAll
    void stop() {
        cluster.close();
    }

    @Test
    void aCommandRunsAJobAndSecretsStayPut() throws IOException {
        cluster.send("not a command".getBytes(UTF_8));
        byte[] command =
                "{\"version\": 1, \"job\": \"shop\", \"idempotencyKey\": \"only-item\", \"tables\": [\"public.item\"]}"
                        .getBytes(UTF_8);
        cluster.send(command);
        cluster.send(command);
        StatusEvent.RunChanged first = cluster.awaitEnd("only-item");
        assertThat(first.status()).isEqualTo(Status.SUCCEEDED);

        assertThat(cluster.awaitEnd(cluster.request("shop")).status()).isEqualTo(Status.FAILED);

        assertThat(cluster.awaitEnd(cluster.request("typo")).error().cause()).contains("cannot read the url");

        Preview item = Lake.preview(directory.resolve("lake"), "public", "item");
        assertThat(item.rows()).isEqualTo(59);
        assertThat(item.version()).as("two runs for three commands").isEqualTo(1);
        assertThat(cluster.events()).hasAtLeastOneElementOfType(StatusEvent.CommandRejected.class);
        assertThat(Json.toText(cluster.events())).contains("column day").doesNotContain("private-value");
        for (String topic : List.of("extract-tasks", "load-tasks", "row-batches", "control", "status-events")) {
            assertThat(cluster.broker().readAll(topic))
                    .isNotEmpty()
                    .noneMatch(record -> new String(record.value(), UTF_8).contains(Postgres.PASSWORD));
        }
        await().until(() -> Files.readString(cluster.log("monitor"))
                .contains(first.runId() + " of shop succeeded: tables=1 rows=59"));
        for (String service : Cluster.SERVICES) {
            assertThat(Files.readString(cluster.log(service))).doesNotContain(Postgres.PASSWORD);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"extractor", "loader", "job"})
    void aRunOutlivesAKilledService(String service) throws Exception {
        Path table = directory.resolve("lake").resolve(service);
        String key;
        try (Gate ignored = new Gate(database)) {
            key = cluster.request(service);
            Gate.awaitStaged(table);
            cluster.process(service).destroyForcibly().waitFor();
        }
        cluster.start(service);

        assertThat(cluster.awaitEnd(key).status()).isEqualTo(Status.SUCCEEDED);
        assertThat(Lake.preview(directory.resolve("lake"), null, service).rows())
                .isEqualTo(Gate.ROWS);
        assertThat(Lake.uncommittedFiles(table)).isEmpty();
    }
}
