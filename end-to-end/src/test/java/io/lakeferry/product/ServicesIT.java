package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.lakeferry.contract.Lake;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The four services as separate processes, driven through the public topics and the dashboard's port. */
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
        database.writeJob(
                directory, "events", "- {from: item, to: events, read: watermark, watermark: id}\n- from: absent");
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

    @Test
    void eventsAndTheDocumentedExamplesFitTheirSchemas() throws IOException {
        cluster.send(new byte[] {0, -1});
        cluster.awaitEnd(cluster.request("events"));
        Path docs = Checkout.HOME.resolve("docs");
        SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
        Schema command = registry.getSchema(Files.readString(docs.resolve("schemas/run-command.v1.json")));
        // Closed here, so that a field that the schema lacks fails.
        Schema event = registry.getSchema(Files.readString(docs.resolve("schemas/status-event.v1.json"))
                .replace("\"required\"", "\"additionalProperties\": false, \"required\""));
        List<String> examples = Pattern.compile("(?s)```json(.*?)```")
                .matcher(Files.readString(docs.resolve("run-commands.md")))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(command.validate(examples.get(0), InputFormat.JSON)).isEmpty();
        assertThat(command.validate("{\"version\": 1, \"job\": \"shop\"}", InputFormat.JSON))
                .isNotEmpty();
        assertThat(event.validate(examples.get(1), InputFormat.JSON)).isEmpty();
        assertThat(cluster.broker().readAll("status-events"))
                .extracting(record -> new String(record.value(), UTF_8))
                .allSatisfy(text -> assertThat(event.validate(text, InputFormat.JSON))
                        .as(text)
                        .isEmpty());
        assertThat(cluster.events())
                .extracting(found -> found.getClass().getSimpleName())
                .contains("RunChanged", "TableChanged", "JobChanged", "CommandRejected");
        assertThat(cluster.broker().readAll("run-commands-rejected"))
                .extracting(ConsumerRecord::value)
                .contains(new byte[] {0, -1});
    }

    @Test
    void twoReplicasFireEachTickOnceThoughOneIsKilled() throws Exception {
        Api api = new Api(cluster.url(), Cluster.ADMIN_TOKEN);
        cluster.start("job2");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Files.readString(cluster.log("job2")).contains("Listening on"));
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> api.get("/jobs").extract().statusCode() == 200);
        api.saveConnection("db", database.endpoint());
        api.saveConnection("lake", new Endpoint("", directory.resolve("lake").toString(), null, null, "/"));
        api.putJob(
                        "ticking",
                        0,
                        "name: ticking\nsource: {connection: db}\ndestination: {connection: lake}\nschedule: {every: 2s}\ntables: [{from: item, to: ticking, write: append}]")
                .statusCode(200);
        Api.eventually(
                () -> api.get("/statistics/runs?job=ticking&status=succeeded").body("items.size()", greaterThan(1)));
        cluster.process("job").destroyForcibly().waitFor();
        api.get("/jobs").statusCode(503).contentType("application/problem+json");
        int before = api.get("/statistics/runs?job=ticking").extract().path("items.size()");
        Api.eventually(() ->
                api.get("/statistics/runs?job=ticking&status=succeeded").body("items.size()", greaterThan(before + 1)));
        cluster.start("job");
        cluster.process("job2").destroy();
        Api.eventually(() -> api.send("POST", Map.of(), "/jobs/ticking/pause").statusCode(200));
        Api.eventually(() -> api.get("/runs?job=ticking&limit=1000").body("items.status", everyItem(is("succeeded"))));

        List<String> keys = cluster.state().rows("SELECT idempotency_key FROM run WHERE job = 'ticking'");
        assertThat(keys).doesNotHaveDuplicates().allMatch(key -> key.matches("schedule:.*[02468]Z"));
        assertThat(Lake.preview(directory.resolve("lake"), null, "ticking").rows())
                .isEqualTo(59L * keys.size());
        api.anonymous().get("/").then().statusCode(200).body(containsString("Lakeferry"));
        api.anonymous().get("/api/jobs").then().statusCode(401);
        api.get("/openapi").body(containsString("/api/jobs"));
        api.get("/statistics/openapi").body(containsString("/api/statistics/runs"));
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
