package io.lakeferry.job.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.job.Coordinator;
import io.lakeferry.job.RunControl;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.Runs;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Caller;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.QueryValues;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/runs")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.OPERATOR)
public class RunResource {
    /** As a record of run-commands, but only {@code job} is required. */
    public record StartRequest(
            @Nullable String job,
            @Nullable String idempotencyKey,
            @Nullable List<String> tables,
            @Nullable String from,
            @Nullable String to) {}

    public record RunEntry(
            String id,
            String job,
            Status status,
            @Nullable Trigger trigger,
            Instant startedAt,
            long durationMs,
            int tableCount) {
        static RunEntry of(Run run) {
            return new RunEntry(
                    run.id(),
                    run.job(),
                    run.status(),
                    run.trigger(),
                    run.startedAt(),
                    run.durationMs(),
                    run.tableCount());
        }
    }

    private static final long LONGEST_WAIT_MS = 10_000;

    private final Coordinator coordinator;
    private final RunControl runs;

    @Inject
    RunResource(Coordinator coordinator, RunControl runs) {
        this.coordinator = coordinator;
        this.runs = runs;
    }

    @GET
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "List runs, the latest first")
    public Page<RunEntry> list(
            @RestQuery @Nullable String job,
            @RestQuery @Nullable String status,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable String limit) {
        int size = QueryValues.limit(limit);
        List<Runs.Numbered> found = coordinator.read(state -> state.runs()
                .history(
                        QueryValues.text(job),
                        QueryValues.choice("status", status, Status.class),
                        QueryValues.number("after", after, 0, Long.MAX_VALUE),
                        size + 1));
        return Page.of(found, size, numbered -> RunEntry.of(numbered.run()), Runs.Numbered::arrival);
    }

    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @ResponseStatus(202)
    @Operation(
            summary = "Start a run, or queue one if the job is busy",
            description = "A repeated idempotencyKey returns the run that answers it.")
    public RunEntry start(@Nullable StartRequest request) {
        if (request == null || request.job() == null) {
            throw ErrorCode.INVALID_COMMAND.exception("a run needs a job", "Send {\"job\": NAME}.");
        }
        return entry(runs.start(new RunCommand(
                RunCommand.VERSION,
                request.job(),
                requireNonNullElse(request.idempotencyKey(), UUID.randomUUID().toString()),
                request.tables(),
                request.from(),
                request.to())));
    }

    @GET
    @Path("{id}")
    @Requires(AccessRole.VIEWER)
    @Operation(
            summary = "Get a run with its tables",
            description = "With waitMs, the reply comes when the run ends or that time has passed.")
    public RunReport get(String id, @RestQuery @Nullable String waitMs, @Context RoutingContext context) {
        return runs.await(
                id,
                Duration.ofMillis(requireNonNullElse(QueryValues.number("waitMs", waitMs, 0, LONGEST_WAIT_MS), 0L)),
                Caller.of(context)::shown);
    }

    @POST
    @Path("{id}/cancel")
    @ResponseStatus(202)
    @Operation(summary = "Cancel a run; a table whose commit has begun still completes")
    public RunEntry cancel(String id) {
        runs.cancel(id);
        return entry(id);
    }

    @POST
    @Path("{id}/rerun")
    @ResponseStatus(202)
    @Operation(summary = "Run the tables that failed or were cancelled")
    public RunEntry rerun(String id) {
        return entry(runs.rerun(id));
    }

    private RunEntry entry(String id) {
        return RunEntry.of(coordinator.read(state -> state.runs().get(id)));
    }
}
