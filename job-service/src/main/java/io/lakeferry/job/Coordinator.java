package io.lakeferry.job;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Timing;
import io.lakeferry.job.state.Outbox;
import io.lakeferry.job.state.State;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.Threads;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.server.ServerSettings;
import io.lakeferry.server.database.DatabaseUnavailableException;
import io.lakeferry.server.database.Sql;
import io.lakeferry.server.database.StateDatabase;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Applies commands, reports and the API's changes to the state database, and then sends what they led to. It keeps nothing in
 * memory, so it can stop at any moment, and any replica can take the next record.
 */
@Singleton
public class Coordinator {
    /** @param time when Kafka took the record */
    record TimedReport(Report report, long time) {}

    private static final Logger LOG = Logger.getLogger(Coordinator.class);

    private final StateDatabase database;
    private final Bus bus;
    private final Secrets secrets;
    private final JobSettings settings;
    private final Duration retention;
    private final Clock clock;
    private final Executor relays;
    private final AtomicBoolean relayAskedFor = new AtomicBoolean();

    @Inject
    Coordinator(StateDatabase database, Bus bus, Secrets secrets, JobSettings settings, ServerSettings server) {
        this(
                database,
                bus,
                secrets,
                settings,
                server,
                Clock.systemUTC(),
                Executors.newSingleThreadExecutor(Threads.named("outbox")));
    }

    /** @param relays sends the outbox for callers of the API, who do not wait for Kafka */
    Coordinator(
            StateDatabase database,
            Bus bus,
            Secrets secrets,
            JobSettings settings,
            ServerSettings server,
            Clock clock,
            Executor relays) {
        if (settings.parallelTables() < 1
                || settings.parallelRuns() < 1
                || settings.lease().compareTo(Leases.TICK.multipliedBy(3)) < 0
                || settings.retries() < 0
                || settings.retries() > Timing.Retry.MAX_TIMES) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "a setting of job-service is out of range",
                    "LAKEFERRY_JOB_PARALLEL_TABLES and _PARALLEL_RUNS must be at least 1, _LEASE at least 3s, and _RETRIES from 0 to 20.");
        }
        this.database = database;
        this.bus = bus;
        this.secrets = secrets;
        this.settings = settings;
        this.retention = server.retention();
        this.clock = clock;
        this.relays = relays;
    }

    void onCommands(List<byte[]> commands) {
        consume(
                commands,
                (state, runs, command) -> Commands.read(command, state).ifPresent(runs.queue()::submit));
    }

    /** If a reply has to be dropped, its lease runs out and the task is tried again. */
    void onReports(List<TimedReport> reports) {
        consume(reports, (state, runs, timed) -> {
            new Leases(state, runs, settings.lease()).accept(timed.report(), timed.time());
            if (timed.report() instanceof Report.Tick) {
                state.runs().removeEndedBefore(state.now().minus(retention));
            }
        });
    }

    private interface Step<R> {
        void take(State state, RunFlow runs, R record);
    }

    private <R> void consume(List<R> records, Step<R> step) {
        database.consume(
                records,
                (sql, batch) -> apply(sql, (state, runs) -> {
                    batch.forEach(record -> step.take(state, runs, record));
                    return batch;
                }));
        relay();
    }

    private <T> T apply(Sql sql, BiFunction<State, RunFlow, T> change) {
        State state = State.forChange(sql, secrets, clock);
        RunFlow runs = new RunFlow(state, settings);
        T result = change.apply(state, runs);
        new Dispatcher(state, runs).dispatch();
        return result;
    }

    /** All of it takes effect, or it throws and none does. */
    <T> T change(BiFunction<State, RunFlow, T> change) {
        T result = database.call(sql -> apply(sql, change));
        if (!relayAskedFor.getAndSet(true)) {
            relays.execute(() -> {
                relayAskedFor.set(false);
                relay();
            });
        }
        return result;
    }

    public void update(Consumer<State> update) {
        change((state, runs) -> {
            update.accept(state);
            return state;
        });
    }

    /** Does not wait for changes. */
    public <T> T read(Function<State, T> reading) {
        return database.call(sql -> reading.apply(State.forReading(sql, secrets, clock)));
    }

    /** What is not sent now stays in the outbox, and goes after the next tick. */
    private synchronized void relay() {
        try {
            while (database.call(sql -> new Outbox(sql).relay(bus))) {
                LOG.debug("The outbox has more to send");
            }
        } catch (DatabaseUnavailableException | CompletionException e) {
            LOG.warn("Could not empty the outbox: " + e.getMessage());
        }
    }
}
