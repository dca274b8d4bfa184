package io.lakeferry.messaging;

import io.lakeferry.messaging.protocol.Report;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Sends a report at a steady pace, but never piles reports up behind one that Kafka has not taken yet. */
public final class Pulse implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Pulse.class);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("pulse"));

    public void start(Bus bus, Duration interval, Supplier<Report> report) {
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        bus.send(Envelope.of(report.get())).join();
                    } catch (RuntimeException | OutOfMemoryError e) {
                        LOG.warn("Could not report to job-service: " + e);
                    }
                },
                0,
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
