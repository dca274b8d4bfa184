package io.lakeferry.product;

import static io.lakeferry.product.Api.eventually;
import static io.lakeferry.product.SharedServer.ADMIN;
import static io.lakeferry.product.SharedServer.DATABASE;
import static io.lakeferry.product.SharedServer.LAKE;
import static io.lakeferry.product.SharedServer.NEIGHBOURS;
import static io.lakeferry.product.SharedServer.SERVER;
import static io.lakeferry.product.SharedServer.job;
import static io.lakeferry.product.SharedServer.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.notNullValue;
import static org.hamcrest.Matchers.nullValue;

import io.lakeferry.contract.Lake;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connections, jobs, runs and statistics, through the API of {@code lakeferry serve}. */
class ApiIT {
    @BeforeAll
    static void createTables() {
        DATABASE.execute(
                "CREATE SCHEMA api",
                "CREATE TABLE api.item (id integer PRIMARY KEY, name text, changed integer NOT NULL)",
                "INSERT INTO api.item SELECT n, nullif(repeat('x', 100 * (n - 1)), ''), n FROM generate_series(1, 3) AS n",
                "CREATE TABLE api.dates (id text PRIMARY KEY, day date)",
                "INSERT INTO api.dates VALUES ('private-value', 'infinity')");
    }

    @Test
    void aWorkerTestsListsAndPreviewsAConnection() {
        ADMIN.send("POST", Map.of(), "/connections/db/test").statusCode(204);
        ADMIN.send("POST", Map.of(), "/connections/lake/test").statusCode(204);
        ADMIN.get("/connections/db/tables?search=API.").body("items", contains("api.dates", "api.item"));
        ADMIN.send("POST", Map.of("tables", List.of("api.absent", "api.ITEM")), "/connections/db/columns")
                .body("items[0].error.code", is("table_not_found"))
                .rootPath("items[1]")
                .body("columns.name", contains("id", "name", "changed"))
                .body("columns.key", contains(true, false, false))
                .body("rows", empty());
        ADMIN.send("POST", Map.of("table", "api.item", "rows", 2), "/connections/db/preview")
                .body("rows", contains(contains("1", null, "1"), contains("2", "x".repeat(57) + "...", "2")));
        ADMIN.send("POST", Map.of("query", "SELECT generate_series(1, 100000000000) AS n"), "/connections/db/preview")
                .body("rows", hasSize(20));
        ADMIN.send(
                        "POST",
                        Map.of("query", "WITH gone AS (DELETE FROM api.item RETURNING *) SELECT * FROM gone"),
                        "/connections/db/preview")
                .statusCode(422);
        ADMIN.send("POST", Map.of("table", "api.item", "rows", 101), "/connections/db/preview")
                .statusCode(400);
        ADMIN.send("POST", Map.of("table", "api.absent"), "/connections/db/preview")
                .statusCode(422)
                .contentType("application/problem+json")
                .body("code", is("table_not_found"));
    }

    @Test
    void aSecretIsNeverShownAndDoesNotFollowItsConnectionElsewhere() {
        ADMIN.saveConnection("moving", DATABASE.endpoint());
        ADMIN.send("PUT", Map.of("url", DATABASE.url(), "user", Postgres.USER), "/connections/moving")
                .body("hasSecret", is(true))
                .body("password", nullValue());
        ADMIN.send("POST", Map.of(), "/connections/moving/test").statusCode(204);

        String moved = DATABASE.url() + "?ApplicationName=moved";
        ADMIN.send("PUT", Map.of("url", moved, "user", Postgres.USER), "/connections/moving")
                .body("hasSecret", is(false));
        ADMIN.send("POST", Map.of(), "/connections/moving/test").statusCode(422).body("place", is("connection moving"));

        ADMIN.send(
                        "PUT",
                        Map.of("url", moved, "user", Postgres.USER, "password", "${env:WORKERS_PASSWORD}"),
                        "/connections/moving")
                .body("password", is("${env:WORKERS_PASSWORD}"));
        ADMIN.send("POST", Map.of(), "/connections/moving/test").statusCode(204);
        ADMIN.send("PUT", Map.of("url", moved + "&password=" + Postgres.PASSWORD), "/connections/moving")
                .statusCode(400)
                .body(not(containsString(Postgres.PASSWORD)));
        ADMIN.get("/connections").body(not(containsString(Postgres.PASSWORD)));
        ADMIN.send("DELETE", Map.of(), "/connections/moving").statusCode(204);
    }

    @Test
    void aJobHasVersionsAndRefusesAnEditOfAnOldOne() {
        String name = "a/b; größe%";
        String first = job(name, "tables: [{from: api.item}] # as typed\n");
        ADMIN.putJob(name, 0, first).statusCode(200).header("ETag", "\"1\"");
        ADMIN.putJob(name, 0, first).statusCode(200).body("version", is(1));
        Map<String, Object> definition =
                new HashMap<>(ADMIN.get("/jobs/{name}", name).extract().path("definition"));
        definition.put("timeout", "2h");

        ADMIN.putJob(name, 1, Json.toText(definition)).statusCode(200).body("version", is(2));
        ADMIN.putJob(name, 1, first).statusCode(409).body("detail", containsString("version 2"));
        ADMIN.send(
                        "PUT",
                        Map.of(
                                "name",
                                name,
                                "source",
                                Map.of("connection", "db"),
                                "destination",
                                Map.of("connection", "lake"),
                                "tables",
                                Map.of("from", "x")),
                        "/jobs/{name}",
                        name)
                .statusCode(409);
        ADMIN.putJob(name, 2, first + "colour: red").statusCode(400).body("place", is(name + ".yaml:5"));
        ADMIN.putJob(name, 2, first.replace("{connection: db}", DATABASE.yaml()))
                .statusCode(400)
                .body("detail", containsString("saved connection"));

        assertThat(ADMIN.get("/jobs/{name}/yaml?version=1", name).extract().asString())
                .isEqualTo(first);
        ADMIN.get("/jobs/{name}/yaml", name).body(containsString("timeout: 2h\n"));
        ADMIN.get("/jobs/{name}/versions", name).body("items.version", contains(2, 1));
        ADMIN.send("DELETE", Map.of(), "/connections/db").statusCode(409);
        ADMIN.send("DELETE", Map.of(), "/jobs/{name}", name).statusCode(204);
        ADMIN.get("/jobs/{name}", name).statusCode(404);
    }

    @Test
    void aFailedTableIsReportedAndRerunAlone() throws IOException {
        save("failing", "tables: [{from: api.item, to: failing.item}, {from: api.dates, to: failing.dates}]");
        RunReport failed = ADMIN.run("failing");

        assertThat(failed.tables().get(1).error().detail()).contains("private-value");
        ADMIN.as("operator")
                .get("/runs/" + failed.id())
                .body(containsString("column day"))
                .body(not(containsString("private-value")));
        eventually(() -> assertThat(NEIGHBOURS.alerts)
                .filteredOn(alert -> alert.contains(failed.id()))
                .singleElement()
                .asString()
                .contains("failing.dates", "remedy")
                .doesNotContain("private-value"));
        ADMIN.get("/statistics/tables?troubled=true&job=failing").body("items.table.name", contains("failing.dates"));
        ADMIN.request()
                .get("/metrics")
                .then()
                .body(containsString("lakeferry_table_failed{copy_job=\"failing\",table=\"failing.dates\"} 1.0"));

        DATABASE.execute("UPDATE api.dates SET day = '2027-01-01'");
        RunReport rerun = ADMIN.awaitEnd(ADMIN.send("POST", Map.of(), "/runs/" + failed.id() + "/rerun")
                .statusCode(202)
                .extract()
                .path("id"));

        assertThat(rerun.tables())
                .extracting(TableReport::name, TableReport::status)
                .containsExactly(tuple("failing.dates", Status.SUCCEEDED));
        eventually(() -> ADMIN.get("/statistics")
                .body("jobs.find { it.job == 'failing' }.counts", is(Map.of("tables", 2, "failed", 0, "stale", 0))));
        String next = ADMIN.get("/runs?job=failing&limit=1")
                .body("items.id", contains(rerun.id()))
                .extract()
                .path("next");
        ADMIN.get("/runs?job=failing&limit=1&after=" + next)
                .body("items.id", contains(failed.id()))
                .body("next", nullValue());
        ADMIN.get("/statistics/runs?job=failing&after=" + rerun.id()).body("items.id", contains(failed.id()));
        assertThat(SERVER.output()).doesNotContain(Postgres.PASSWORD);
    }

    @Test
    void statisticsTellWhatAMergeDidAndAResetStartsItOver() {
        DATABASE.execute(
                "CREATE TABLE api.merged (id integer PRIMARY KEY, changed integer)",
                "INSERT INTO api.merged VALUES (1, 7001), (2, 7002), (3, 7003)");
        save("merging", "tables: [{from: api.merged, read: watermark, watermark: changed, write: merge}]");
        ADMIN.run("merging");
        DATABASE.execute(
                "UPDATE api.merged SET changed = 7004 WHERE id = 1",
                "INSERT INTO api.merged VALUES (4, 7005), (5, 7006)");
        String id = ADMIN.run("merging").id();

        eventually(() -> ADMIN.get("/statistics/runs/" + id + "/tables?status=succeeded&search=MERG")
                .rootPath("items[0]")
                .body("rowsRead", is(3))
                .body("rowsInserted", is(2))
                .body("rowsUpdated", is(1))
                .body("filesWritten", greaterThan(0))
                .body("bytesWritten", greaterThan(0))
                .body("readMs", greaterThan(0))
                .body("writeMs", greaterThan(0))
                .body("position", is(Map.of("before", "7003", "after", "7006"))));

        ADMIN.send("POST", Map.of("tables", List.of("api.merged")), "/jobs/merging/reset")
                .body("done", is(true));
        assertThat(ADMIN.run("merging").tables().get(0).rowsWritten()).isEqualTo(5);
    }

    @Test
    void aBusyJobQueuesOneRunAndCanBeCancelled() throws Exception {
        save("busy", "tables: [{from: gated, to: busy}]");
        try (Gate ignored = new Gate(DATABASE)) {
            String first = ADMIN.start("busy");
            Gate.awaitStaged(LAKE.resolve("busy"));
            String second = ADMIN.start("busy");
            assertThat(ADMIN.start("busy")).isEqualTo(second).isNotEqualTo(first);
            ADMIN.get("/workers").body("workers.find { it.role == 'extractor' }.busySlots", greaterThan(0));
            ADMIN.send("DELETE", Map.of(), "/jobs/busy").statusCode(409);
            ADMIN.send("POST", Map.of(), "/jobs/busy/reset").statusCode(409);

            assertThat(SERVER.command("cancel", second).out()).contains("cancelled");
            ADMIN.send("POST", Map.of(), "/runs/" + first + "/cancel").statusCode(202);
            assertThat(ADMIN.awaitEnd(first).status()).isEqualTo(Status.CANCELLED);
        }
        assertThat(Lake.dataFiles(LAKE.resolve("busy"))).isEmpty();
    }

    @Test
    void aRunThatTimesOutIsRetried() throws Exception {
        save(
                "slow",
                "timeout: 2s\nretry: {times: 5, after: 1s}\ntables: [{query: 'SELECT pg_advisory_xact_lock_shared(1)::text AS waited', to: slow}]");
        RunReport run;
        try (Gate ignored = new Gate(DATABASE)) {
            run = ADMIN.run("slow");
        }
        assertThat(run.error().code()).isEqualTo(ErrorCode.TIMED_OUT);

        while (run.nextRunId() != null) {
            run = ADMIN.awaitEnd(run.nextRunId());
        }
        assertThat(run.status()).isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void aPathDoesNotLeaveItsConnectionByALink(@TempDir Path outside) throws IOException {
        Files.createSymbolicLink(Files.createDirectories(LAKE).resolve("exit"), outside);
        ADMIN.putJob(
                        "leaving",
                        0,
                        job("leaving", "tables: [{from: api.item}]")
                                .replace("connection: lake", "connection: lake, path: exit/deeper"))
                .statusCode(200);

        assertThat(ADMIN.run("leaving").error().cause()).contains("leads out of its connection");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aTableThatIsNotCopiedGoesStale() {
        save("stale", "staleAfter: 1s\ntables: [{from: api.item, to: stale}]");
        ADMIN.run("stale");

        eventually(() -> assertThat(NEIGHBOURS.alerts)
                .filteredOn(alert -> alert.contains("The job stale has a stale table"))
                .hasSize(1));
        ADMIN.send("POST", Map.of(), "/jobs/stale/pause").body("paused", is(true));
        eventually(() -> ADMIN.get("/statistics/tables?troubled=true&job=stale").body("items", empty()));
    }

    @Test
    void aContinuousJobKeepsItselfRunningAndTakesItsSlotAlongWhenDeleted() {
        DATABASE.execute(
                "CREATE TABLE api.followed (id integer PRIMARY KEY)",
                "CREATE TABLE api.later (id integer PRIMARY KEY)",
                "INSERT INTO api.later VALUES (1)",
                "CREATE PUBLICATION lakeferry FOR TABLE api.followed, api.later");
        String yaml = job(
                "following", "schedule: {continuous: true}\ndefaults: {read: cdc}\ntables:\n- from: api.followed\n");
        String slots = "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()";
        ADMIN.putJob("following", 0, yaml).statusCode(200);
        eventually(() ->
                ADMIN.get("/statistics/tables?job=following").body("items.table.last.lagMs", contains(notNullValue())));
        DATABASE.execute("INSERT INTO api.followed VALUES (1)");
        eventually(
                () -> assertThat(Lake.preview(LAKE, "api", "followed").rows()).isEqualTo(1));

        ADMIN.putJob("following", 1, yaml + "- from: api.later\n").statusCode(200);
        eventually(() -> ADMIN.get("/statistics/tables?job=following").body("items", hasSize(2)));
        ADMIN.send("POST", Map.of(), "/jobs/following/pause").statusCode(200);
        assertThat(DATABASE.value(slots)).isEqualTo("1");

        eventually(() -> ADMIN.send("DELETE", Map.of(), "/jobs/following").statusCode(204));
        assertThat(DATABASE.value(slots)).isEqualTo("0");
        assertThat(Lake.preview(LAKE, "api", "later").rows()).isEqualTo(1);
    }

    @Test
    void badRequestsGetAProblem() {
        ADMIN.send("POST", Map.of("job", "x", "table", "t"), "/runs")
                .statusCode(400)
                .contentType("application/problem+json")
                .body("detail", is("unknown field 'table'"));
        ADMIN.request().body("[".repeat(100_000)).post("/api/runs").then().statusCode(400);
        ADMIN.request().post("/api/runs").then().statusCode(400);
        ADMIN.putJob("deep", 0, "[".repeat(100_000))
                .statusCode(400)
                .body("detail", containsString("nested too deeply"));
        ADMIN.putJob("large", 0, "#".repeat(4 * 1024 * 1024 + 1))
                .statusCode(413)
                .body("code", is("limit_exceeded"));
        ADMIN.get("/runs?limit=1001").statusCode(400);
        ADMIN.get("/runs?status=done").statusCode(400).body("remedy", containsString("succeeded"));
        ADMIN.get("/runs/none").statusCode(404);
        ADMIN.send("PATCH", Map.of(), "/runs").statusCode(405).contentType("application/problem+json");
    }

    @Test
    void theCommandLineAppliesFilesAndFollowsARun(@TempDir Path directory) throws Exception {
        Path connections = Files.writeString(
                directory.resolve("connections.yaml"),
                "connections:\n  own-db: " + DATABASE.yaml() + "\n  own-lake: {url: ./lake}");
        Path job = Files.writeString(
                directory.resolve("own.yml"),
                "name: own\nsource: {connection: own-db}\ndestination: {connection: own-lake, path: in/here}\ntables:\n- from: api.item\n- from: api.late");

        assertThat(SERVER.command("apply", job, connections).out())
                .contains("connection own-db: saved", "job own: saved, version 1");
        Cli.Outcome failed = SERVER.command("run", "own");
        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.err()).contains("own.yaml:6, table api.late");

        DATABASE.execute("CREATE TABLE api.late AS SELECT 1 AS id");
        assertThat(SERVER.command("run", job, "--failed", "--json").run().tables())
                .extracting(TableReport::name, TableReport::rowsWritten)
                .containsExactly(tuple("api.late", 1L));
        assertThat(SERVER.command("list", "own").out()).containsPattern("(?s)succeeded.*failed");
        assertThat(Cli.call("show", job).out())
                .as("the same files, without a server")
                .contains("api.item: 3 rows");
        assertThat(directory.resolve("lake/in/here/api/late")).isDirectory();

        Cli.Outcome refused = SERVER.command("apply", Files.writeString(job, "\n  red: 1", StandardOpenOption.APPEND));
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err()).contains(job + ":7");
    }
}
