package io.lakeferry.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Timing;
import io.lakeferry.monitor.statistics.Fold;
import io.lakeferry.monitor.statistics.RunStatistics;
import io.lakeferry.monitor.statistics.Statistics;
import io.lakeferry.monitor.statistics.TableHealth;
import io.lakeferry.server.access.AccessSettings;
import io.lakeferry.server.database.Sql;
import io.lakeferry.server.database.StateDatabase;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Raises alerts with the statistics that they come from, and sends each to the webhook at least once. */
@Singleton
class Alerts {
    /**
     * @param id the same in each delivery of one alert
     * @param text for chat tools
     * @param tables the first {@value #MAX_TABLES} of {@code tableCount}
     */
    record Alert(
            int version,
            String id,
            String type,
            String job,
            @Nullable String runId,
            String text,
            String link,
            @Nullable Problem error,
            long tableCount,
            List<Table> tables) {}

    record Table(
            String name,
            @Nullable Instant freshAt,
            @Nullable Problem error) {}

    private record Pending(String id, int attempts, String body) {}

    private static final Logger LOG = Logger.getLogger(Alerts.class);
    private static final int MAX_TABLES = 20;
    private static final int MAX_ATTEMPTS = 30;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Timing.Retry BACK_OFF = new Timing.Retry(MAX_ATTEMPTS, TIMEOUT.plusSeconds(5));
    /** Older failures are history that is only now being read. */
    private static final Duration NEWS = Duration.ofDays(1);

    private final StateDatabase database;
    private final Optional<URI> webhook;
    private final String dashboard;
    private @Nullable HttpClient client;

    @Inject
    Alerts(StateDatabase database, MonitorSettings settings, AccessSettings access) {
        this(database, settings.webhook(), access.url());
    }

    Alerts(StateDatabase database, Optional<String> webhook, String dashboard) {
        this.database = database;
        this.webhook = webhook.map(Alerts::address);
        this.dashboard = dashboard.replaceFirst("/$", "");
    }

    private static URI address(String url) {
        try {
            return HttpRequest.newBuilder(URI.create(url)).build().uri();
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "LAKEFERRY_MONITOR_WEBHOOK is not a URL", "Give one that starts with https://.");
        }
    }

    /** Not while a retry may mend all that failed, nor again and again for a continuous job. */
    void raiseIfFailed(Sql sql, Fold.Completion completion) {
        StatusEvent.RunChanged run = completion.run().event();
        if (webhook.isEmpty()
                || run.status() != Status.FAILED
                || run.startedAt().plusMillis(run.durationMs()).plus(NEWS).isBefore(Instant.now())) {
            return;
        }
        RunStatistics previous = completion.before().lastRun();
        boolean known = run.trigger() == Trigger.CONTINUOUS
                && previous != null
                && previous.event().status() == Status.FAILED
                && previous.totals().failed() >= completion.run().totals().failed();
        if (known || run.retriedWhole()) {
            return;
        }
        List<Table> tables = new Statistics(sql)
                .tables(run.runId(), Status.FAILED, null, null, MAX_TABLES).stream()
                        .map(event -> new Table(
                                event.table().name(), null, event.table().error()))
                        .toList();
        long count = completion.run().totals().failed();
        String what = run.error() != null
                ? run.error().cause()
                : count + " of " + run.tableCount() + " tables were not copied";
        add(
                sql,
                new Alert(
                        StatusEvent.VERSION,
                        run.runId(),
                        "failed",
                        run.job(),
                        run.runId(),
                        chatText("The job " + run.job() + " failed: " + what),
                        dashboard + "/#/runs/" + run.runId(),
                        run.error(),
                        count,
                        tables));
    }

    void raiseForStaleTables(Sql sql, Instant now) {
        if (webhook.isPresent()) {
            new Statistics(sql)
                    .takeNewlyStale(now).stream()
                            .collect(groupingBy(TableHealth::job))
                            .forEach((job, stale) -> add(
                                    sql,
                                    new Alert(
                                            StatusEvent.VERSION,
                                            UUID.randomUUID().toString(),
                                            "stale",
                                            job,
                                            null,
                                            chatText("The job " + job + " has "
                                                    + (stale.size() == 1
                                                            ? "a stale table: "
                                                                    + stale.get(0)
                                                                            .name()
                                                            : stale.size() + " stale tables")),
                                            dashboard + "/#/jobs/"
                                                    + URLEncoder.encode(job, UTF_8)
                                                            .replace("+", "%20"),
                                            null,
                                            stale.size(),
                                            stale.stream()
                                                    .limit(MAX_TABLES)
                                                    .map(table -> new Table(table.name(), table.freshAt(), null))
                                                    .toList())));
        }
    }

    /** Chat tools read angle brackets as mentions and links. */
    private static String chatText(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static void add(Sql sql, Alert alert) {
        sql.save(
                "alert",
                List.of("due", "attempts", "document"),
                List.of("id"),
                Instant.now(),
                0,
                Json.toText(alert),
                alert.id());
    }

    /** Stops at the first that is not taken. */
    void deliver(Instant now) {
        for (Optional<Pending> next = claim(now); next.isPresent(); next = claim(now)) {
            Pending alert = next.get();
            Optional<String> refusal = send(alert.body());
            if (refusal.isEmpty() || alert.attempts() + 1 >= MAX_ATTEMPTS) {
                database.run(sql -> sql.update("DELETE FROM alert WHERE id = ?", alert.id()));
            }
            if (refusal.isPresent()) {
                LOG.warnf(
                        "The webhook did not take an alert, at attempt %d of %d: %s",
                        alert.attempts() + 1, MAX_ATTEMPTS, refusal.get());
                return;
            }
        }
    }

    /** It is put off before it is sent, so that no other replica sends it too. */
    private Optional<Pending> claim(Instant now) {
        return webhook.isEmpty()
                ? Optional.empty()
                : database.call(sql -> sql.first(
                                "SELECT id, attempts, document FROM alert WHERE due <= ? ORDER BY due LIMIT 1",
                                row -> new Pending(row.getString(1), row.getInt(2), row.getString(3)),
                                now)
                        .filter(alert -> sql.update(
                                        "UPDATE alert SET attempts = attempts + 1, due = ? WHERE id = ? AND attempts = ?",
                                        now.plus(BACK_OFF.pause(alert.attempts() + 1)),
                                        alert.id(),
                                        alert.attempts())
                                > 0));
    }

    /** Returns why it failed. The URL is a secret, and is not part of that. */
    private Optional<String> send(String body) {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        HttpRequest request = HttpRequest.newBuilder(webhook.orElseThrow())
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        var reply = client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            int status = reply.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode();
            return status / 100 == 2 ? Optional.empty() : Optional.of("status " + status);
        } catch (ExecutionException | TimeoutException e) {
            reply.cancel(true);
            return Optional.of(requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("the service is stopping");
        }
    }
}
