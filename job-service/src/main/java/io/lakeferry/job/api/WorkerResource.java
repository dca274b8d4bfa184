package io.lakeferry.job.api;

import io.lakeferry.job.Coordinator;
import io.lakeferry.job.state.TaskRow;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.http.QueryValues;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/workers")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.VIEWER)
public class WorkerResource {
    /** @param streams how many splits a loader can stage at once */
    public record WorkerLoad(
            String name,
            Role role,
            @Nullable String host,
            @Nullable String pool,
            int slots,
            long busySlots,
            int streams,
            long busyStreams,
            long silentMs) {}

    public record Workforce(List<WorkerLoad> workers, long waitingTasks) {}

    private final Coordinator coordinator;

    @Inject
    WorkerResource(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    @GET
    @Operation(summary = "List the workers and their load")
    public Workforce list() {
        return coordinator.read(state -> {
            List<TaskRow> leased = state.tasks().leased().stream()
                    .filter(task -> task.state() == TaskRow.State.LEASED)
                    .toList();
            return new Workforce(
                    state.workers().all().stream()
                            .map(worker -> {
                                Address address = worker.address();
                                return new WorkerLoad(
                                        address.name(),
                                        address.role(),
                                        worker.host(),
                                        QueryValues.text(worker.pool()),
                                        worker.slots(),
                                        leased.stream()
                                                .filter(task -> address.equals(task.worker()))
                                                .count(),
                                        worker.streams(),
                                        leased.stream()
                                                .filter(task -> address.equals(task.loader()))
                                                .count(),
                                        Math.max(0, state.clock() - worker.seen()));
                            })
                            .toList(),
                    state.tasks().countWaiting());
        });
    }
}
