package io.lakeferry.monitor.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.Positions;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.job.Job;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.monitor.statistics.RunStatistics;
import io.lakeferry.monitor.statistics.Statistics;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.database.StateDatabase;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.QueryValues;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/statistics")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.VIEWER)
public class StatisticsResource {
    /** @param lastRun the latest that has succeeded or failed */
    public record JobSummary(
            String job,
            boolean paused,
            Statistics.Counts counts,
            @Nullable RunStatistics lastRun) {}

    /** @param openRuns those that wait or are running */
    public record Overview(Instant now, List<JobSummary> jobs, List<RunStatistics> openRuns) {}

    private static final int MAX_OPEN_RUNS = 1000;

    private final StateDatabase database;
    private final Secrets secrets;

    @Inject
    StatisticsResource(StateDatabase database, Secrets secrets) {
        this.database = database;
        this.secrets = secrets;
    }

    @GET
    @Operation(summary = "How each job stands")
    public Overview overview() {
        Instant now = Instant.now();
        return read(statistics -> {
            Map<String, Statistics.Counts> counts = statistics.counts(now);
            return new Overview(
                    now,
                    statistics.jobs().stream()
                            .map(job -> new JobSummary(
                                    job.job(),
                                    job.paused(),
                                    counts.getOrDefault(job.job(), Statistics.Counts.NONE),
                                    job.lastRun()))
                            .toList(),
                    Stream.of(Status.RUNNING, Status.WAITING)
                            .flatMap(status -> statistics.runs(null, status, null, MAX_OPEN_RUNS).stream())
                            .toList());
        });
    }

    @GET
    @Path("tables")
    @Operation(
            summary = "How each table stands, the failed and stale ones first",
            description = "With troubled=true, only those.")
    public Page<Statistics.Standing> standings(
            @RestQuery @Nullable String job,
            @RestQuery @Nullable String search,
            @RestQuery boolean troubled,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable String limit) {
        int size = QueryValues.limit(limit);
        long offset = requireNonNullElse(QueryValues.number("after", after, 0, Integer.MAX_VALUE), 0L);
        return Page.of(
                read(statistics -> statistics.standings(
                        QueryValues.text(job), QueryValues.text(search), troubled, Instant.now(), offset, size + 1)),
                size,
                Function.identity(),
                last -> offset + size);
    }

    @GET
    @Path("runs")
    @Operation(summary = "List runs with their totals, the latest first")
    public Page<RunStatistics> runs(
            @RestQuery @Nullable String job,
            @RestQuery @Nullable String status,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable String limit) {
        int size = QueryValues.limit(limit);
        RunStatistics last = after == null || after.isEmpty() ? null : run(after);
        return Page.of(
                read(statistics -> statistics.runs(
                        QueryValues.text(job), QueryValues.choice("status", status, Status.class), last, size + 1)),
                size,
                Function.identity(),
                RunStatistics::id);
    }

    @GET
    @Path("runs/{id}")
    @Operation(summary = "Get the totals of a run")
    public RunStatistics run(String id) {
        return read(statistics -> statistics.run(id))
                .filter(run -> run.run() != null)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.exception(
                        "there are no statistics of that run",
                        "Check its id. They come a moment after it is asked for, and are kept for a limited time."));
    }

    @GET
    @Path("runs/{id}/tables")
    @Operation(summary = "List the tables of a run")
    public Page<TableReport> tables(
            String id,
            @RestQuery @Nullable String status,
            @RestQuery @Nullable String search,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable String limit) {
        int size = QueryValues.limit(limit);
        return Page.of(
                read(statistics -> statistics.tables(
                        id,
                        QueryValues.choice("status", status, Status.class),
                        QueryValues.text(search),
                        QueryValues.number("after", after, 0, Job.MAX_TABLES),
                        size + 1)),
                size,
                event -> event.table()
                        .with(
                                Optional.ofNullable(event.sealedPosition())
                                        .flatMap(position -> secrets.decrypt(position, Positions.class))
                                        .orElse(null),
                                event.table().error()),
                StatusEvent.TableChanged::index);
    }

    private <T> T read(Function<Statistics, T> reading) {
        return database.call(sql -> reading.apply(new Statistics(sql)));
    }
}
