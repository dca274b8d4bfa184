package io.lakeferry.messaging;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Role;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * What extractors and loaders share: a name that is new at each start, heartbeats that renew the leases held, and
 * tasks that run once each, away from Kafka's threads.
 */
public final class Worker implements AutoCloseable {
    public interface TaskRunner {
        Result run(Order.Assign assignment, Work work);
    }

    private static final Logger LOG = Logger.getLogger(Worker.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final int REMEMBERED_LEASES = 20_000;

    private final Address address;
    private final Bus bus;
    private final ExecutorService threads;
    private final Pulse pulse = new Pulse();
    private final Map<Lease, Work> held = new ConcurrentHashMap<>();
    private final Set<Lease> seen = new LinkedHashSet<>();

    public Worker(Role role, int lane, Bus bus) {
        this.address = new Address(role, UUID.randomUUID().toString(), lane);
        this.bus = bus;
        this.threads = Executors.newCachedThreadPool(Threads.named(role.name().toLowerCase(Locale.ROOT)));
    }

    public Address address() {
        return address;
    }

    /** @param streams how many splits it can stage at once */
    public void start(int slots, int streams, Optional<String> pool) {
        if (slots < 1) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "a worker has " + slots + " slots", "Set LAKEFERRY_" + address.role() + "_SLOTS to 1 or more.");
        }
        String host = requireNonNullElse(
                System.getenv("HOSTNAME"), "process " + ProcessHandle.current().pid());
        pulse.start(
                bus,
                HEARTBEAT,
                () -> new Report.Heartbeat(
                        address,
                        pool.orElse(null),
                        host,
                        slots,
                        streams,
                        held.values().stream()
                                .map(work -> new Report.Held(work.lease(), work.rows()))
                                .toList()));
        LOG.infof("Started %s with %d slots", address, slots);
    }

    /** Carries out assignments and revocations that are addressed to this worker, and returns any other order to it. */
    public Optional<Order> receive(@Nullable String addressee, byte[] message, TaskRunner runner) {
        if (!address.name().equals(addressee)) {
            return Optional.empty();
        }
        Order order;
        try {
            order = Json.parse(message, Order.class);
        } catch (UncheckedIOException e) {
            LOG.error("Skipped an order that cannot be read; do all services run the same release?");
            return Optional.empty();
        }
        if (order instanceof Order.Assign assignment) {
            begin(order.lease()).ifPresent(work -> threads.execute(() -> perform(assignment, work, runner)));
        } else if (order instanceof Order.Revoke) {
            revoke(order.lease());
        } else {
            return Optional.of(order);
        }
        return Optional.empty();
    }

    /** Empty for a lease that was begun or revoked before: its message is a duplicate, or late. */
    public synchronized Optional<Work> begin(Lease lease) {
        if (!remember(lease) || held.containsKey(lease)) {
            return Optional.empty();
        }
        Work work = new Work(lease);
        held.put(lease, work);
        return Optional.of(work);
    }

    public void end(Work work) {
        held.remove(work.lease());
    }

    public void execute(Runnable work) {
        threads.execute(work);
    }

    private synchronized void revoke(Lease lease) {
        remember(lease);
        Work work = held.get(lease);
        if (work != null) {
            threads.execute(work.cancellation()::cancel);
        }
    }

    private boolean remember(Lease lease) {
        if (seen.size() == REMEMBERED_LEASES) {
            seen.remove(seen.iterator().next());
        }
        return seen.add(lease);
    }

    private void perform(Order.Assign assignment, Work work, TaskRunner runner) {
        boolean replied = false;
        try {
            Envelope reply;
            try {
                reply = Envelope.of(new Report.Reply(work.lease(), runner.run(assignment, work)));
            } catch (RuntimeException | Error e) {
                if (work.cancellation().isCancelled()) {
                    return;
                }
                reply = Envelope.of(new Report.Reply(work.lease(), new Result.Failed(explain(e))));
            }
            // The lease stays in the heartbeats until Kafka has the reply; if it never does, the lease runs out.
            bus.send(reply).join();
            replied = true;
        } finally {
            Runnable release = work.release();
            if (release == null) {
                end(work);
            } else {
                var unused = work.cancellation().onCancel(() -> {
                    end(work);
                    release.run();
                });
                if (!replied) {
                    work.cancellation().cancel();
                }
            }
        }
    }

    /** Logs the stack trace of what was not foreseen. */
    public static Problem explain(Throwable failure) {
        Problem problem = Problem.of(failure);
        if (problem.code() == ErrorCode.INTERNAL) {
            LOG.error("A task failed unexpectedly", failure);
        }
        return problem;
    }

    @Override
    public void close() {
        pulse.close();
        held.values().forEach(work -> work.cancellation().cancel());
    }
}
