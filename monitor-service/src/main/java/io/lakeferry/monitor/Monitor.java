package io.lakeferry.monitor;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Keeps the statistics of the latest runs, and logs each run as it ends. */
@Singleton
public class Monitor {
    private static final Logger LOG = Logger.getLogger(Monitor.class);
    private static final int KEPT_RUNS = 200;

    private final Map<String, RunStatistics> runs = new LinkedHashMap<>();

    @Incoming("status-events")
    @NonBlocking
    void onEvent(ConsumerRecord<String, byte[]> record) {
        try {
            accept(Json.parse(record.value(), StatusEvent.class));
        } catch (UncheckedIOException | IllegalArgumentException e) {
            LOG.warnf(
                    "Skipped the record at offset %d of %s: it is not a status event", record.offset(), record.topic());
        }
    }

    synchronized void accept(StatusEvent event) {
        if (event instanceof StatusEvent.RunChanged run) {
            update(run.runId(), statistics -> statistics.accept(run));
        } else if (event instanceof StatusEvent.TableChanged table) {
            update(table.runId(), statistics -> statistics.accept(table));
        }
    }

    private void update(String runId, Consumer<RunStatistics> change) {
        RunStatistics statistics = runs.computeIfAbsent(runId, id -> new RunStatistics());
        boolean wasComplete = statistics.isComplete();
        change.accept(statistics);
        if (!wasComplete && statistics.isComplete()) {
            statistics
                    .report()
                    .ifPresent(run -> LOG.infof(
                            "Run %s of %s %s: tables=%d rows=%d durationMs=%d",
                            run.id(),
                            run.job(),
                            run.status(),
                            run.tables().size(),
                            run.tables().stream()
                                    .mapToLong(TableReport::rowsWritten)
                                    .sum(),
                            run.durationMs()));
            notifyAll();
        }
        if (runs.size() > KEPT_RUNS) {
            runs.remove(runs.keySet().iterator().next());
        }
    }

    /** The run that answers a command: as soon as it has ended, or else as it stands when the time is up. */
    public synchronized Optional<RunReport> awaitEnd(String idempotencyKey, Duration timeout)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (find(idempotencyKey).filter(RunStatistics::isComplete).isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return find(idempotencyKey).flatMap(RunStatistics::report);
    }

    private Optional<RunStatistics> find(String idempotencyKey) {
        return runs.values().stream().filter(run -> run.answers(idempotencyKey)).findFirst();
    }
}
