package io.lakeferry.job;

import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.NamedConnection;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.core.plan.Sample;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.protocol.Packed;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Asks a worker that can reach a system, and waits for its answer. job-service itself connects to none. */
@Singleton
public class Probes {
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration RESET_PATIENCE = Duration.ofMinutes(15);
    /** Workers that have just started are heard within this. */
    private static final Duration PATIENCE_FOR_A_WORKER = Duration.ofSeconds(5);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MAX_AT_ONCE = 16;

    private final Coordinator coordinator;
    private final Secrets secrets;
    private final Semaphore places = new Semaphore(MAX_AT_ONCE, true);

    @Inject
    Probes(Coordinator coordinator, Secrets secrets) {
        this.coordinator = coordinator;
        this.secrets = secrets;
    }

    public void test(NamedConnection connection, TableList.Side side) {
        Run.Side reached = reach(connection);
        ask(
                reached,
                side == TableList.Side.SOURCE
                        ? new Task.ListTables(reached.endpoint(), List.of())
                        : new Task.CheckDestination(reached.endpoint()),
                PATIENCE);
    }

    public List<TableName> tables(NamedConnection connection) {
        Run.Side source = reach(connection);
        return ((Result.Browsed) ask(source, new Task.BrowseTables(source.endpoint()), PATIENCE))
                .tables()
                .unpack(TableName[].class);
    }

    public List<Sample> sample(NamedConnection connection, List<NamePattern> tables, int rows) {
        Run.Side source = reach(connection);
        return samples(source, new Task.SampleTables(source.endpoint(), tables, rows));
    }

    public Sample sample(NamedConnection connection, Relation.Query query, int rows) {
        Run.Side source = reach(connection);
        return samples(source, new Task.SampleQuery(source.endpoint(), query, rows))
                .get(0);
    }

    private List<Sample> samples(Run.Side source, Task task) {
        return ((Result.Sampled) ask(source, task, PATIENCE)).samples().unpack(Sample[].class);
    }

    void release(Job job) {
        Run.Side source = Run.sourceOf(job, secrets);
        ask(source, new Task.ReleaseLog(source.endpoint(), job.log()), PATIENCE);
    }

    Resets.Report reset(Job job, @Nullable List<String> tables, @Nullable Reset choice) {
        Run.Side source = Run.sourceOf(job, secrets);
        Run.Side destination = Run.destinationOf(job, secrets);
        TableList list = job.tablesFrom();
        List<TableEntry> entries = list == null
                ? job.tables()
                : list.entries(((Result.ListRead) ask(
                                list.side() == TableList.Side.SOURCE ? source : destination,
                                ListingFlow.readList(list, source, destination),
                                PATIENCE))
                        .rows());
        Packed copies = Packed.of(Commands.choose(resolve(source, entries), tables));
        Result.WasReset result = (Result.WasReset) ask(
                destination, new Task.ResetTables(destination.endpoint(), job.name(), copies, choice), RESET_PATIENCE);
        return new Resets.Report(result.done(), result.lines().unpack(Resets.Line[].class));
    }

    private List<TableCopy> resolve(Run.Side source, List<TableEntry> entries) {
        return TableResolver.resolve(
                entries,
                ((Result.Listed) ask(
                                source,
                                new Task.ListTables(source.endpoint(), TableResolver.patterns(entries)),
                                PATIENCE))
                        .catalogue());
    }

    private Run.Side reach(NamedConnection connection) {
        return new Run.Side(connection.endpoint().place(), secrets.seal(connection.endpoint(), connection.pool()));
    }

    private Result ask(Run.Side side, Task task, Duration patience) {
        if (!places.tryAcquire()) {
            throw ErrorCode.SERVER_UNAVAILABLE.exception(
                    MAX_AT_ONCE + " tests, listings or previews are in progress", "Try again shortly.");
        }
        TableKey key = TableKey.ofNewProbe();
        try {
            coordinator.update(
                    state -> state.tasks().addProbe(key, task, state.now().plus(patience.multipliedBy(2))));
            Result result = await(key, task, patience);
            if (result instanceof Result.Failed failed) {
                throw failed.problem().exception();
            }
            return result;
        } catch (LakeferryException e) {
            throw e.problem().at(side.place()).exception();
        } finally {
            places.release();
            // This also stops the worker, and drops a preview's rows from the database.
            coordinator.update(state -> state.tasks().removeAll(key));
        }
    }

    private Result await(TableKey key, Task task, Duration patience) {
        long start = System.nanoTime();
        for (Duration waited = Duration.ZERO;
                waited.compareTo(patience) < 0;
                waited = Duration.ofNanos(System.nanoTime() - start)) {
            LockSupport.parkNanos(POLL.toNanos());
            List<Result> results = coordinator.read(state -> state.tasks().results(key, Result.class));
            if (!results.isEmpty()) {
                return results.get(0);
            }
            if (waited.compareTo(PATIENCE_FOR_A_WORKER) > 0
                    && coordinator.read(state -> state.tasks().isUntouched(key))) {
                throw ErrorCode.SERVER_UNAVAILABLE.exception(
                        "no " + (task instanceof Task.ForLoader ? "loader" : "extractor")
                                + " is running for the connection's pool",
                        "Start one, or correct the connection's pool.");
            }
        }
        throw ErrorCode.TIMED_OUT.exception(
                "there was no answer within " + patience.toSeconds() + " seconds",
                "Check the address, and look for locks or a slow query.");
    }
}
