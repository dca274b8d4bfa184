package io.lakeferry.monitor;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.messaging.Threads;
import io.lakeferry.monitor.statistics.Fold;
import io.lakeferry.monitor.statistics.Statistics;
import io.lakeferry.server.ServerSettings;
import io.lakeferry.server.database.StateDatabase;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Folds status events into statistics, logs each run as it ends, and watches for stale tables. */
@Singleton
public class Monitor {
    private static final Logger LOG = Logger.getLogger(Monitor.class);
    private static final Duration SWEEP = Duration.ofSeconds(2);
    /** Events that come later than this are a backlog, in which a table's latest copy may still be waiting. */
    private static final Duration BACKLOG = Duration.ofSeconds(15);

    private final StateDatabase database;
    private final Alerts alerts;
    private final Duration retention;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("monitor"));
    private volatile Instant behindAt = Instant.now();

    @Inject
    Monitor(StateDatabase database, Alerts alerts, ServerSettings settings) {
        this.database = database;
        this.alerts = alerts;
        this.retention = settings.retention();
    }

    void start(@Observes StartupEvent event) {
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        sweep(Instant.now());
                    } catch (RuntimeException e) {
                        LOG.warn("Could not look for stale tables and old runs: " + e);
                    }
                },
                SWEEP.toMillis(),
                SWEEP.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        timer.shutdownNow();
    }

    @Incoming("status-events")
    @Blocking
    void onEvents(ConsumerRecords<String, byte[]> records) {
        List<StatusEvent> events = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            if (Instant.ofEpochMilli(record.timestamp()).plus(BACKLOG).isBefore(Instant.now())) {
                behindAt = Instant.now();
            }
            try {
                events.add(Json.parse(record.value(), StatusEvent.class));
            } catch (UncheckedIOException | IllegalArgumentException e) {
                LOG.warnf(
                        "Skipped the record at offset %d of %s: it is not a status event",
                        record.offset(), record.topic());
            }
        }
        accept(events);
    }

    void accept(List<StatusEvent> events) {
        database.consume(events, (sql, batch) -> {
            for (Fold.Completion completion :
                    Fold.apply(sql, batch, Instant.now().minus(retention))) {
                StatusEvent.RunChanged run = completion.run().event();
                LOG.infof(
                        "Run %s of %s %s: tables=%d rows=%d durationMs=%d",
                        run.runId(),
                        run.job(),
                        run.status(),
                        run.tableCount(),
                        completion.run().totals().rowsWritten(),
                        run.durationMs());
                alerts.raiseIfFailed(sql, completion);
            }
        });
    }

    void sweep(Instant now) {
        database.run(sql -> {
            Statistics statistics = new Statistics(sql);
            statistics.lock();
            statistics.removeBefore(now.minus(retention));
            if (behindAt.plus(BACKLOG).isBefore(now)) {
                alerts.raiseForStaleTables(sql, now);
            }
        });
        alerts.deliver(now);
    }
}
