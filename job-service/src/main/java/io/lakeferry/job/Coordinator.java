package io.lakeferry.job;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.job.Job;
import io.lakeferry.job.state.StateDatabase;
import io.lakeferry.job.state.StateUnavailableException;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.protocol.Report;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Applies commands and reports to the state database, and then sends what they led to. It keeps nothing in memory,
 * so it can stop at any moment, and any replica can take the next record.
 */
@Singleton
public class Coordinator {
    /** @param time when Kafka took the record */
    record TimedReport(Report report, long time) {}

    /** The rules, bound to one transaction. */
    private record Rules(RunFlow runs, Leases leases) {}

    private static final Logger LOG = Logger.getLogger(Coordinator.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    private final StateDatabase database;
    private final Bus bus;
    private final JobCatalogue jobs;
    private final Secrets secrets;
    private final JobSettings settings;
    private volatile boolean stopped;

    @Inject
    Coordinator(DataSource dataSource, Bus bus, JobCatalogue jobs, Secrets secrets, JobSettings settings) {
        if (settings.parallelTables() < 1 || settings.lease().compareTo(Leases.TICK.multipliedBy(3)) < 0) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "a setting of job-service is too low",
                    "LAKEFERRY_JOB_PARALLEL_TABLES must be at least 1, and LAKEFERRY_JOB_LEASE at least 3s.");
        }
        this.database = new StateDatabase(dataSource);
        this.bus = bus;
        this.jobs = jobs;
        this.secrets = secrets;
        this.settings = settings;
    }

    void onCommand(byte[] command) {
        apply(List.of(rules -> rules.runs().request(command, jobs, secrets)));
    }

    void onReports(List<TimedReport> reports) {
        apply(reports.stream()
                .<Consumer<Rules>>map(timed -> rules -> rules.leases().accept(timed.report(), timed.time()))
                .toList());
    }

    /** Stops a run. A table whose commit has begun still completes. */
    public void cancel(String runId) {
        apply(List.of(rules -> rules.runs().cancel(runId)));
    }

    /** The errors of a run with their details, which public events leave out. */
    public RunReport withErrorDetails(RunReport run) {
        return database.inTransaction(state -> {
            List<TableReport> tables = new ArrayList<>(run.tables());
            for (TableRun failed : state.tables().withStatus(run.id(), Status.FAILED, Job.MAX_TABLES)) {
                tables.set(failed.index(), failed.report());
            }
            Problem error = state.runs().get(run.id()).error();
            return new RunReport(run.id(), run.job(), run.status(), run.startedAt(), run.durationMs(), error, tables);
        });
    }

    /** The idempotency key of the run that has taken over from a continuous one. */
    public Optional<String> successorKey(String runId) {
        return database.inTransaction(
                state -> Optional.ofNullable(state.runs().get(runId).successorKey()));
    }

    void stop() {
        stopped = true;
    }

    /**
     * Waits for as long as the database is away. A change that fails for another reason is dropped, so that it cannot
     * block the topic; if it was a reply, its lease runs out and the task is tried again.
     */
    private synchronized void apply(List<Consumer<Rules>> changes) {
        while (true) {
            try {
                database.inTransaction(state -> {
                    RunFlow runs = new RunFlow(state, settings.parallelTables());
                    Rules rules = new Rules(runs, new Leases(state, runs, settings.lease()));
                    changes.forEach(change -> change.accept(rules));
                    new Dispatcher(state, runs).dispatch();
                    return null;
                });
                break;
            } catch (StateUnavailableException e) {
                pause(e);
            } catch (RuntimeException e) {
                if (changes.size() == 1) {
                    LOG.error("Dropped a record that could not be applied", e);
                } else {
                    changes.forEach(change -> apply(List.of(change)));
                }
                break;
            }
        }
        relay();
    }

    private void pause(StateUnavailableException cause) {
        if (stopped) {
            throw cause;
        }
        LOG.warn("Waiting for the state database: " + cause.getMessage());
        LockSupport.parkNanos(RETRY_PAUSE.toNanos());
    }

    /** What is not sent now stays in the outbox, and goes after the next tick. */
    private void relay() {
        try {
            while (!stopped && database.relayOutbox(bus)) {
                LOG.debug("The outbox has more to send");
            }
        } catch (StateUnavailableException | CompletionException e) {
            LOG.warn("Could not empty the outbox: " + e.getMessage());
        }
    }
}
