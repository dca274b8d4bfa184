package io.lakeferry.job;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.job.state.Workers;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Role;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leases waiting tasks, oldest first, to the workers with the most room. */
final class Dispatcher {
    /** A worker that has missed this many heartbeats keeps its leases for now, but gets no new ones. */
    private static final Duration SILENCE = Leases.TICK.multipliedBy(4);

    private final State state;
    private final RunFlow runs;
    private final Map<Address, String> pools = new HashMap<>();
    private final Map<Address, Integer> freeSlots = new HashMap<>();
    private final Map<Address, Integer> freeStreams = new HashMap<>();

    Dispatcher(State state, RunFlow runs) {
        this.state = state;
        this.runs = runs;
    }

    void dispatch() {
        for (Workers.Capacity worker : state.workers().all()) {
            if (state.clock() - worker.seen() <= SILENCE.toMillis()) {
                pools.put(worker.address(), worker.pool());
                freeSlots.put(worker.address(), worker.slots());
                freeStreams.put(worker.address(), worker.streams());
            }
        }
        for (TaskRow task : state.tasks().leased()) {
            if (task.state() == TaskRow.State.LEASED) {
                take(task.worker(), task.loader());
            }
        }
        int slots =
                freeSlots.values().stream().mapToInt(free -> Math.max(0, free)).sum();
        for (TaskRow task : state.tasks().due(state.clock(), slots)) {
            Optional<Address> worker = task.pinned() != null
                    ? Optional.of(task.pinned()).filter(pinned -> freeSlots.getOrDefault(pinned, 0) > 0)
                    : roomiest(
                            freeSlots,
                            task.kind() == TaskRow.Kind.LOAD ? Role.LOADER : Role.EXTRACTOR,
                            task.pool(),
                            task.table().isProbe());
            Optional<Address> loader = task.kind() == TaskRow.Kind.READ
                    ? roomiest(freeStreams, Role.LOADER, task.loaderPool(), false)
                    : Optional.empty();
            if (worker.isPresent() && (loader.isPresent() || task.kind() != TaskRow.Kind.READ)) {
                assign(task, worker.get(), loader.orElse(null));
            }
        }
    }

    private void assign(TaskRow task, Address worker, @Nullable Address loader) {
        try {
            state.tasks().lease(task, worker, loader, state.clock());
            take(worker, loader);
        } catch (LakeferryException tooLarge) {
            runs.failed(task, tooLarge.problem());
        }
    }

    private void take(@Nullable Address worker, @Nullable Address loader) {
        freeSlots.computeIfPresent(worker, (address, free) -> free - 1);
        freeStreams.computeIfPresent(loader, (address, free) -> free - 1);
    }

    /** @param urgent whether someone is waiting for the answer, so that a full worker will do */
    private Optional<Address> roomiest(Map<Address, Integer> room, Role role, String pool, boolean urgent) {
        return room.entrySet().stream()
                .filter(entry -> entry.getKey().role() == role
                        && pool.equals(pools.get(entry.getKey()))
                        && (urgent || entry.getValue() > 0))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }
}
