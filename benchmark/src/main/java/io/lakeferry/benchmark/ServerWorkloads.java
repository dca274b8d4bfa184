package io.lakeferry.benchmark;

import static org.awaitility.Awaitility.await;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.fixture.Broker;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** How quickly a server answers: a run command, many jobs at once, and the API over a long history. */
final class ServerWorkloads {
    private static final int JOBS = 200;
    private static final int TABLES = 1000;
    private static final int RUNS = 100_000;

    private final Path directory;
    private final Postgres source = Postgres.newDatabase();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private String url = "";
    private String token = "";

    ServerWorkloads(Path parent) throws IOException {
        directory = Files.createTempDirectory(parent, "server-");
        source.execute(
                "CREATE TABLE small AS SELECT n AS id, md5(n::text) AS name FROM generate_series(1, 1000) AS n",
                "CREATE SCHEMA many");
        source.execute(IntStream.range(0, TABLES)
                .mapToObj(index -> "CREATE TABLE many.t" + index + " AS SELECT 1 AS id")
                .toArray(String[]::new));
    }

    void apart() throws Exception {
        System.out.println("\nThe four services apart, on PostgreSQL");
        try (Cluster cluster = new Cluster(directory, Map.of())) {
            url = cluster.url();
            token = Cluster.ADMIN_TOKEN;
            String large = runJobs(cluster.broker());
            cluster.state().execute(history());
            cluster.state().execute("ANALYZE");
            timeRequests(large);
        }
    }

    void inOneProcess() throws Exception {
        System.out.println("\nlakeferry serve, on H2");
        String large;
        try (Server server = serve()) {
            large = runJobs(server.broker());
            System.out.printf(
                    Locale.ROOT,
                    "  H2's file has %d MB%n",
                    Files.size(directory.resolve("server/state.mv.db")) / 1_000_000);
        }
        try (Connection connection = new org.h2.Driver()
                        .connect("jdbc:h2:file:" + directory.resolve("server/state"), new Properties());
                Statement statement = connection.createStatement()) {
            for (String sql : history()) {
                statement.execute(sql);
            }
            statement.execute("SHUTDOWN");
        }
        try (Server ignored = serve()) {
            timeRequests(large);
        }
    }

    private Server serve() throws IOException {
        Server server = Server.start(directory, Map.of(), "serve", "--port", 0, "--data-dir", directory);
        url = server.url();
        token = server.adminToken();
        return server;
    }

    /** Returns the id of the run of many tables. */
    private String runJobs(Broker broker) throws Exception {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> !call("GET", "/api/jobs", "").isEmpty());
        call("PUT", "/api/connections/db", source.yaml());
        call(
                "PUT",
                "/api/connections/lake",
                Json.toText(Map.of("url", directory.resolve("lake").toString())));
        save("small", "tables: [{from: small}]");
        save("large", "tables: [{from: many.*}]");
        try (KafkaProducer<String, byte[]> commands = broker.producer();
                KafkaConsumer<String, byte[]> events = broker.consumer("status-events")) {
            print("first 10 commands to their end", times(10, () -> run(commands, events, "small")));
            print("next 100", times(100, () -> run(commands, events, "small")));
            Instant due = Instant.now().plusSeconds(15).truncatedTo(ChronoUnit.SECONDS);
            for (int index = 0; index < JOBS; index++) {
                save(
                        "due" + index,
                        "schedule: {daily: '" + LocalTime.ofInstant(due, ZoneOffset.UTC)
                                + "'}\ntables: [{from: small, to: due" + index + "}]");
            }
            Arena.require(Instant.now().isBefore(due), "the jobs were not saved before they were due");
            awaitRuns(events, JOBS);
            System.out.printf(
                    Locale.ROOT,
                    "  %d jobs due at once: all succeeded after %.1f s%n",
                    JOBS,
                    Duration.between(due, Instant.now()).toMillis() / 1000.0);
            StatusEvent.RunChanged large = run(commands, events, "large");
            System.out.printf(
                    Locale.ROOT, "  a job of %d tables: %.1f s%n", large.tableCount(), large.durationMs() / 1000.0);
            await().ignoreExceptions()
                    .until(() -> call("GET", "/api/statistics/runs/" + large.runId(), "")
                            .contains("\"succeeded\":" + TABLES));
            return large.runId();
        }
    }

    private static StatusEvent.RunChanged run(
            KafkaProducer<String, byte[]> commands, KafkaConsumer<String, byte[]> events, String job) {
        var unused = commands.send(new ProducerRecord<>(
                "run-commands",
                Json.toBytes(RunCommand.of(job, UUID.randomUUID().toString()))));
        return awaitRuns(events, 1).get(0);
    }

    private static List<StatusEvent.RunChanged> awaitRuns(KafkaConsumer<String, byte[]> events, int count) {
        Map<String, StatusEvent.RunChanged> ended = new HashMap<>();
        while (ended.size() < count) {
            ConsumerRecords<String, byte[]> records = events.poll(Duration.ofMinutes(1));
            Arena.require(!records.isEmpty(), "no event for a minute");
            for (ConsumerRecord<String, byte[]> record : records) {
                if (Json.parse(record.value(), StatusEvent.class) instanceof StatusEvent.RunChanged run
                        && run.status().isFinal()) {
                    Arena.require(run.status() == Status.SUCCEEDED, run.toString());
                    ended.put(run.runId(), run);
                }
            }
        }
        return List.copyOf(ended.values());
    }

    /** Copies of the small job's runs, as both services store them. */
    private static String[] history() {
        String copies = " CROSS JOIN generate_series(1, " + RUNS / 100 + ") AS copies (n)";
        String ofSmall = " WHERE job = 'small' LIMIT 100) AS original";
        return new String[] {
            "INSERT INTO run (id, job, idempotency_key, status, document, selection, ended) SELECT id || n, job, id || n, status, replace(document, id, id || n), selection, ended FROM (SELECT * FROM run"
                    + ofSmall + copies,
            "INSERT INTO run_table SELECT run_id || n, table_index, status, document FROM (SELECT t.* FROM run_table t JOIN run ON id = run_id"
                    + ofSmall + copies,
            "INSERT INTO run_statistics SELECT id || n, job, status, started - n * INTERVAL '1' MINUTE, replace(document, id, id || n) FROM (SELECT * FROM run_statistics"
                    + ofSmall + copies,
            "INSERT INTO table_statistics SELECT run_id || n, table_index, folded_name, status, document FROM (SELECT t.* FROM (SELECT * FROM table_statistics) t JOIN run_statistics ON id = run_id"
                    + ofSmall + copies
        };
    }

    private void timeRequests(String large) throws Exception {
        System.out.printf(Locale.ROOT, "  with %,d more runs:%n", RUNS);
        for (String path : List.of(
                "/",
                "/api/statistics",
                "/api/jobs",
                "/api/jobs/large",
                "/api/runs",
                "/api/runs?job=small&after=50000",
                "/api/runs?status=failed",
                "/api/runs?job=small&status=failed",
                "/api/runs/" + large,
                "/api/statistics/runs",
                "/api/statistics/runs?job=small",
                "/api/statistics/runs?job=small&status=failed",
                "/api/statistics/runs/" + large + "/tables?search=99",
                "/api/statistics/tables?job=large",
                "/api/statistics/tables?troubled=true",
                "/api/workers",
                "/metrics")) {
            times(10, () -> call("GET", path, ""));
            print(path.replace(large, "LARGE"), times(100, () -> call("GET", path, "")));
        }
    }

    private void save(String job, String rest) throws IOException, InterruptedException {
        call(
                "PUT",
                "/api/jobs/" + job,
                "name: " + job + "\nsource: {connection: db}\ndestination: {connection: lake}\n" + rest);
    }

    private String call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("Authorization", "Bearer " + token)
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        Arena.require(response.statusCode() == 200, path + ": " + response.body());
        return response.body();
    }

    /** In milliseconds, sorted. */
    private static List<Double> times(int count, Race.Step step) throws Exception {
        List<Double> times = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            long start = System.nanoTime();
            step.run();
            times.add((System.nanoTime() - start) / 1e6);
        }
        return times.stream().sorted().toList();
    }

    private static void print(String name, List<Double> times) {
        System.out.printf(
                Locale.ROOT,
                "  %-50s median %6.1f ms, 95th percentile %6.1f ms%n",
                name,
                times.get(times.size() / 2),
                times.get((times.size() * 95 - 1) / 100));
    }
}
