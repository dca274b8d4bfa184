package io.lakeferry.job;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.job.state.Workers;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Result;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Renews, expires and settles leases. Of all attempts at a task, only the current one's reply is passed on. */
final class Leases {
    static final Duration TICK = Duration.ofSeconds(1);
    static final int MAX_ATTEMPTS = 5;

    private final State state;
    private final RunFlow runs;
    private final Duration lease;

    Leases(State state, RunFlow runs, Duration lease) {
        this.state = state;
        this.runs = runs;
        this.lease = lease;
    }

    void accept(Report report, long time) {
        if (report instanceof Report.Heartbeat heartbeat) {
            renew(heartbeat);
        } else if (report instanceof Report.Reply reply) {
            current(reply.lease())
                    .filter(task -> task.state() == TaskRow.State.LEASED)
                    .ifPresent(task -> settle(task, reply.result()));
        } else {
            // While Kafka or job-service is away, no heartbeat could be heard; such a gap counts as a short one.
            state.advanceClock(time, TICK.multipliedBy(2));
            expire();
            runs.onTick();
        }
    }

    private Optional<TaskRow> current(Lease held) {
        return state.tasks().find(held.task()).filter(task -> task.lease().equals(held) && task.worker() != null);
    }

    private void renew(Report.Heartbeat heartbeat) {
        state.workers().save(heartbeat, state.clock());
        Set<TableKey> progressed = new HashSet<>();
        for (Report.Held held : heartbeat.leases()) {
            TaskRow task = current(held.lease()).orElse(null);
            if (task == null) {
                state.outbox().add(heartbeat.worker(), new Order.Revoke(held.lease()));
            } else if (heartbeat.worker().equals(task.worker())) {
                state.tasks().renew(task, held.rows(), state.clock());
                if (held.rows() != task.rowsRead()) {
                    progressed.add(task.table());
                }
            }
        }
        progressed.forEach(runs::progress);
    }

    private void settle(TaskRow task, Result result) {
        if (result instanceof Result.Failed failed) {
            // A source that cannot even be listed is reported at once: someone is probably waiting with a typing error.
            boolean transitory = failed.problem().code().recovery() == ErrorCode.Recovery.RETRY_TASK
                    && task.table().isTable();
            if (!transitory || !retry(task, TICK.multipliedBy(task.lease().attempt()))) {
                runs.failed(task, failed.problem());
            }
        } else if (result instanceof Result.Following
                || (result instanceof Result.Planned planned
                        && planned.plan().read().snapshot() != null)) {
            state.tasks().hold(task);
            runs.completed(task, result);
        } else {
            state.tasks().complete(task, result);
            runs.completed(task, result);
        }
    }

    private void expire() {
        long cutoff = state.clock() - lease.toMillis();
        state.workers().removeSilentSince(cutoff);
        Set<Address> alive =
                state.workers().all().stream().map(Workers.Capacity::address).collect(toSet());
        for (TaskRow listed : state.tasks().leased()) {
            boolean lost = listed.since() < cutoff || !alive.containsAll(listed.holders());
            // Losing one task may have ended others of the same table.
            if (lost && current(listed.lease()).isPresent()) {
                lose(listed);
            }
        }
    }

    private void lose(TaskRow task) {
        String remedy = "Check the workers' logs and memory, and run the job again.";
        if (task.table().isLog()) {
            runs.failed(
                    task,
                    ErrorCode.WORKER_LOST.problem("the extractor that followed the source's log stopped", remedy));
        } else if (task.state() == TaskRow.State.HELD) {
            runs.failed(
                    task,
                    ErrorCode.SNAPSHOT_LOST.problem("the extractor that held the table's snapshot stopped", remedy));
        } else if (!retry(task, Duration.ZERO)) {
            runs.failed(
                    task,
                    ErrorCode.WORKER_LOST.problem(
                            "a worker stopped answering, " + MAX_ATTEMPTS + " attempts in a row", remedy));
        }
    }

    private boolean retry(TaskRow task, Duration pause) {
        if (task.lease().attempt() >= MAX_ATTEMPTS) {
            return false;
        }
        state.tasks().requeue(task, state.clock() + pause.toMillis());
        return true;
    }
}
