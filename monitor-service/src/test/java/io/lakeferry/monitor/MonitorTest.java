package io.lakeferry.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Timing;
import io.lakeferry.monitor.statistics.JobStatistics;
import io.lakeferry.monitor.statistics.RunStatistics;
import io.lakeferry.monitor.statistics.Statistics;
import io.lakeferry.server.ServerSettings;
import io.lakeferry.server.database.StateDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorTest {
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(600);
    private static final Problem BROKEN = ErrorCode.SOURCE_REFUSED.problem("no", "Mend it.");
    private static final Timing STALE_AFTER_AN_HOUR = new Timing(false, List.of(), null, null, Duration.ofHours(1));

    private final List<Alerts.Alert> alerts = new CopyOnWriteArrayList<>();
    private volatile int webhookStatus = 204;
    private HttpServer webhook;
    private StateDatabase database;
    private Monitor monitor;

    @BeforeEach
    void open() throws IOException {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        Flyway.configure().dataSource(source).load().migrate();
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            alerts.add(Json.parse(exchange.getRequestBody().readAllBytes(), Alerts.Alert.class));
            exchange.sendResponseHeaders(webhookStatus, -1);
            exchange.close();
        });
        webhook.start();
        database = new StateDatabase(source);
        monitor = new Monitor(
                database,
                new Alerts(
                        database,
                        Optional.of("http://localhost:" + webhook.getAddress().getPort()),
                        "http://dashboard"),
                new ServerSettings(Duration.ofDays(30)));
    }

    @AfterEach
    void stop() {
        webhook.stop(0);
    }

    private StatusEvent job(int second, boolean paused) {
        return new StatusEvent.JobChanged(1, "<job>", start.plusSeconds(second), paused, STALE_AFTER_AN_HOUR);
    }

    /** The run of a number starts that many minutes in. */
    private StatusEvent run(int number, int revision, Status status, int tables, boolean retried) {
        return new StatusEvent.RunChanged(
                1,
                "run" + number,
                "<job>",
                revision,
                List.of("key"),
                Trigger.SCHEDULE,
                status,
                start.plusSeconds(60L * number),
                5000,
                tables,
                false,
                null,
                retried,
                null);
    }

    private StatusEvent table(int run, int index, int revision, Status status, long rows) {
        return new StatusEvent.TableChanged(
                1,
                "run" + run,
                "<job>",
                index,
                revision,
                new TableReport(
                        "t" + index,
                        status,
                        rows,
                        rows,
                        rows,
                        0,
                        0,
                        0,
                        1,
                        0,
                        null,
                        start.plusSeconds(60L * run),
                        1000L * revision,
                        0,
                        0,
                        0,
                        List.of(),
                        null,
                        null,
                        status == Status.FAILED ? BROKEN : null),
                null);
    }

    private <T> T read(Function<Statistics, T> reading) {
        return database.call(sql -> reading.apply(new Statistics(sql)));
    }

    private List<Object> everything() {
        return read(statistics -> List.of(
                statistics.jobs(),
                statistics.runs(null, null, null, 9),
                statistics.tables("run2", null, null, null, 9),
                statistics.standings(null, null, false, start, 0, 9)));
    }

    @Test
    void duplicatesAndOrderMakeNoDifference() {
        List<StatusEvent> events = new ArrayList<>(List.of(
                job(0, true),
                job(1, false),
                run(1, 1, Status.WAITING, 0, false),
                run(1, 2, Status.RUNNING, 3, false),
                table(1, 0, 1, Status.RUNNING, 4),
                table(1, 0, 2, Status.SUCCEEDED, 10),
                table(1, 1, 1, Status.SUCCEEDED, 20),
                table(1, 2, 1, Status.SUCCEEDED, 30),
                run(1, 3, Status.SUCCEEDED, 3, false),
                run(2, 1, Status.RUNNING, 0, false),
                run(2, 2, Status.RUNNING, 2, false),
                table(2, 0, 0, Status.WAITING, 0),
                table(2, 0, 1, Status.SUCCEEDED, 1),
                table(2, 1, 1, Status.RUNNING, 7),
                table(2, 1, 2, Status.FAILED, 0),
                run(2, 3, Status.FAILED, 2, false)));
        monitor.accept(events);
        List<Object> inOrder = everything();
        JobStatistics job = read(Statistics::jobs).get(0);
        assertThat(job.totals().rowsWritten()).isEqualTo(61);
        assertThat(job.runs()).isEqualTo(Map.of(Status.SUCCEEDED, 1L, Status.FAILED, 1L));
        assertThat(job.lastRun().id()).isEqualTo("run2");
        assertThat(this.<List<Statistics.Standing>>read(
                        statistics -> statistics.standings(null, null, false, start, 0, 9)))
                .as("t2 has left the job")
                .extracting(
                        standing -> standing.table().name(),
                        standing -> standing.table().hasFailed(),
                        Statistics.Standing::staleAt)
                .containsExactly(
                        tuple("t1", true, start.plusSeconds(3661)), tuple("t0", false, start.plusSeconds(3721)));

        events.addAll(List.copyOf(events));
        for (int seed = 0; seed < 60; seed++) {
            database.run(sql -> Stream.of("job_statistics", "run_statistics", "table_statistics", "table_health")
                    .forEach(table -> sql.update("DELETE FROM " + table)));
            Collections.shuffle(events, new Random(seed));
            int size = 1 + seed % 5;
            for (int first = 0; first < events.size(); first += size) {
                monitor.accept(events.subList(first, Math.min(events.size(), first + size)));
            }
            assertThat(everything()).as("seed " + seed).isEqualTo(inOrder);
        }
    }

    @Test
    void aFailureIsSentUntilTheWebhookTakesItUnlessARetryFollows() {
        List<StatusEvent> events = List.of(
                job(0, true),
                table(1, 0, 1, Status.FAILED, 0),
                run(1, 1, Status.FAILED, 1, true),
                table(2, 0, 1, Status.FAILED, 0),
                run(2, 1, Status.FAILED, 1, false));
        monitor.accept(events);
        monitor.accept(events);
        webhookStatus = 503;
        monitor.sweep(Instant.now());
        monitor.sweep(Instant.now());
        webhookStatus = 200;
        monitor.sweep(Instant.now().plusSeconds(60));
        monitor.sweep(Instant.now().plusSeconds(6000));

        assertThat(alerts)
                .hasSize(2)
                .containsOnly(new Alerts.Alert(
                        1,
                        "run2",
                        "failed",
                        "<job>",
                        "run2",
                        "The job &lt;job&gt; failed: 1 of 1 tables were not copied",
                        "http://dashboard/#/runs/run2",
                        null,
                        1,
                        List.of(new Alerts.Table("t0", null, BROKEN))));
    }

    @Test
    void aStaleTableIsReportedOnceUntilItIsCopiedAgain() {
        monitor.accept(List.of(job(0, false), table(1, 0, 1, Status.SUCCEEDED, 1)));
        monitor.sweep(start.plusSeconds(3660));
        assertThat(alerts).isEmpty();

        monitor.sweep(start.plusSeconds(3662));
        monitor.sweep(start.plusSeconds(9000));
        assertThat(alerts).extracting(Alerts.Alert::text).containsExactly("The job &lt;job&gt; has a stale table: t0");

        monitor.accept(List.of(table(2, 0, 1, Status.SUCCEEDED, 1)));
        monitor.sweep(start.plusSeconds(9000));
        assertThat(alerts).hasSize(2);
    }

    @Test
    void oldRunsGoButNotWhatTheyTellOfTheirTables() {
        monitor.accept(
                List.of(job(0, true), table(1, 0, 1, Status.SUCCEEDED, 1), run(1, 1, Status.SUCCEEDED, 1, false)));
        monitor.sweep(start.plus(Duration.ofDays(29)));
        assertThat(this.<Optional<RunStatistics>>read(statistics -> statistics.run("run1")))
                .isPresent();

        monitor.sweep(start.plus(Duration.ofDays(31)));

        assertThat(database.<Long>call(sql -> sql.number(
                        "SELECT (SELECT count(*) FROM run_statistics) + (SELECT count(*) FROM table_statistics)")))
                .isZero();
        assertThat(this.<Map<String, Statistics.Counts>>read(statistics -> statistics.counts(start)))
                .containsEntry("<job>", new Statistics.Counts(1, 0, 0));
    }
}
