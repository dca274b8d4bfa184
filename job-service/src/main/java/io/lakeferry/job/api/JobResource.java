package io.lakeferry.job.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.JobText;
import io.lakeferry.core.job.Timing;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.job.Coordinator;
import io.lakeferry.job.JobEditor;
import io.lakeferry.job.Names;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Caller;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.QueryValues;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/jobs")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.OPERATOR)
public class JobResource {
    /** @param definition the job file as JSON, with each value as the text that was typed; absent for a job from job-service's folder */
    public record JobView(
            SavedJobs.SavedJob job,
            @Nullable Map<String, Object> definition,
            @Nullable String yaml) {}

    /** @param error what saving it would meet */
    public record JobCheck(
            String yaml, List<Instant> nextTicks, @Nullable Problem error) {}

    /** @param tables by their {@code to}; all if absent */
    public record ResetRequest(
            @Nullable List<String> tables, @Nullable Reset choice) {}

    private static final String YAML = "application/yaml";
    private static final int SHOWN_TICKS = 3;

    private final Coordinator coordinator;
    private final JobEditor editor;

    @Inject
    JobResource(Coordinator coordinator, JobEditor editor) {
        this.coordinator = coordinator;
        this.editor = editor;
    }

    @GET
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "List the jobs")
    public Page<SavedJobs.SavedJob> list() {
        return Page.whole(coordinator.read(state -> state.jobs().all()));
    }

    @GET
    @Path("{name}")
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "Get a job; the ETag is its version")
    @APIResponse(responseCode = "200", content = @Content(schema = @Schema(implementation = JobView.class)))
    public Response get(String name) {
        JobView view = coordinator.read(state -> {
            SavedJobs.SavedJob job = state.jobs().get(name);
            JobText text = job.comesFromFile() ? null : state.jobs().text(name, job.version());
            return new JobView(job, text == null ? null : text.tree(), text == null ? null : text.toYaml());
        });
        return Response.ok(view).tag(Integer.toString(view.job().version())).build();
    }

    @GET
    @Path("{name}/yaml")
    @Produces(YAML + ";charset=UTF-8")
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "Download a version of a job, by default the latest")
    public Response yaml(String name, @RestQuery @Nullable String version) {
        Long wanted = QueryValues.number("version", version, 1, Integer.MAX_VALUE);
        JobText text = coordinator.read(state ->
                state.jobs().text(name, wanted == null ? state.jobs().get(name).version() : wanted.intValue()));
        return Response.ok(text.toYaml().getBytes(UTF_8))
                .header("Content-Disposition", "attachment; filename=\"" + name.replaceAll("[^\\w-]+", "_") + ".yaml\"")
                .build();
    }

    @GET
    @Path("{name}/versions")
    @Requires(AccessRole.VIEWER)
    @Operation(summary = "List a job's latest versions")
    public Page<SavedJobs.Version> versions(String name, @RestQuery @Nullable String limit) {
        return Page.whole(coordinator.read(
                state -> state.jobs().versions(state.jobs().get(name).name(), QueryValues.limit(limit))));
    }

    @PUT
    @Path("{name}")
    @Operation(
            summary = "Save a job, given as YAML or JSON",
            description = "To change a job, send the version that was edited in If-Match; a later one is a conflict.")
    @APIResponse(responseCode = "200", content = @Content(schema = @Schema(implementation = SavedJobs.SavedJob.class)))
    @RequestBody(
            content = {
                @Content(mediaType = YAML, schema = @Schema(type = SchemaType.STRING)),
                @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(type = SchemaType.OBJECT))
            })
    public Response save(
            String name,
            @RestHeader("If-Match") @Nullable String basis,
            byte @Nullable [] body,
            @Context RoutingContext context) {
        Names.requireUsable(name);
        JobText text = JobText.decode(name + ".yaml", requireNonNullElse(body, new byte[0]));
        if (!text.name().equals(name)) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the job's name is not the one in the path",
                    "Use one name in both. Tables belong to a job by its name, so it cannot be changed.");
        }
        SavedJobs.SavedJob saved = editor.save(
                text,
                QueryValues.number(
                        "If-Match", basis == null ? null : basis.replaceAll("^W/|\"", ""), 0, Integer.MAX_VALUE),
                Caller.of(context));
        return Response.ok(saved).tag(Integer.toString(saved.version())).build();
    }

    @POST
    @Operation(summary = "Check a job without saving it, and return it as YAML")
    @RequestBody(
            content = {
                @Content(mediaType = YAML, schema = @Schema(type = SchemaType.STRING)),
                @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(type = SchemaType.OBJECT))
            })
    public JobCheck check(byte @Nullable [] body, @Context RoutingContext context) {
        String yaml = JobText.decode("job.yaml", requireNonNullElse(body, new byte[0]))
                .toYaml();
        try {
            Timing timing = coordinator
                    .read(state -> JobEditor.check(state, new JobText("job.yaml", yaml), Caller.of(context)))
                    .timing();
            return new JobCheck(
                    yaml,
                    Stream.iterate(
                                    timing.nextTick(Instant.now()),
                                    Optional::isPresent,
                                    tick -> tick.flatMap(timing::nextTick))
                            .limit(SHOWN_TICKS)
                            .map(Optional::orElseThrow)
                            .toList(),
                    null);
        } catch (LakeferryException e) {
            return new JobCheck(yaml, List.of(), e.problem());
        }
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Delete a job and its replication slot; its tables stay")
    public void delete(String name, @RestQuery boolean keepLog) {
        editor.delete(name, keepLog);
    }

    @POST
    @Path("{name}/pause")
    @Operation(summary = "Stop a job's schedules, and a continuous run")
    public SavedJobs.SavedJob pause(String name) {
        return editor.setPaused(name, true);
    }

    @POST
    @Path("{name}/resume")
    @Operation(summary = "Start a job's schedules again")
    public SavedJobs.SavedJob resume(String name) {
        return editor.setPaused(name, false);
    }

    @POST
    @Path("{name}/reset")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(
            summary = "Start tables over",
            description = "Nothing is done if a table could lose rows and no choice is given.")
    public Resets.Report reset(String name, @Nullable ResetRequest request) {
        ResetRequest given = requireNonNullElse(request, new ResetRequest(null, null));
        return editor.reset(name, given.tables(), given.choice());
    }
}
