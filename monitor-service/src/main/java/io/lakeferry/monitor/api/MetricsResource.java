package io.lakeferry.monitor.api;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.monitor.statistics.JobStatistics;
import io.lakeferry.monitor.statistics.RunStatistics;
import io.lakeferry.monitor.statistics.Statistics;
import io.lakeferry.monitor.statistics.TableHealth;
import io.lakeferry.monitor.statistics.Totals;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Requires;
import io.lakeferry.server.database.StateDatabase;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The metrics come from the stored statistics, so every replica gives the same, and a restart resets none. */
@Path("/metrics")
@Requires(AccessRole.VIEWER)
public class MetricsResource {
    /** Prometheus has a label "job" of its own. */
    private static final String JOB = "copy_job";

    private final StateDatabase database;

    @Inject
    MetricsResource(StateDatabase database) {
        this.database = database;
    }

    @GET
    @Produces(PrometheusTextFormatWriter.CONTENT_TYPE)
    @Operation(summary = "Metrics for Prometheus")
    public byte[] metrics() throws IOException {
        Instant now = Instant.now();
        List<JobStatistics> jobs = database.call(sql -> new Statistics(sql).jobs());
        List<Statistics.Standing> tables =
                database.call(sql -> new Statistics(sql).standings(null, null, false, now, 0, Integer.MAX_VALUE));
        CounterSnapshot.Builder runs =
                CounterSnapshot.builder().name("lakeferry_runs").help("Runs that have ended");
        for (JobStatistics job : jobs) {
            Stream.of(Status.values())
                    .filter(Status::isFinal)
                    .forEach(status -> runs.dataPoint(count(
                            Labels.of(JOB, job.job(), "status", status.toString()),
                            job.runs().getOrDefault(status, 0L))));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create()
                .write(
                        text,
                        MetricSnapshots.of(
                                runs.build(),
                                counter("rows_read", "Rows read by ended runs", jobs, Totals::rowsRead),
                                counter(
                                        "rows_written",
                                        "Rows inserted or updated by ended runs",
                                        jobs,
                                        Totals::rowsWritten),
                                counter(
                                        "rows_deleted",
                                        "Rows deleted, flagged or closed by ended runs",
                                        jobs,
                                        Totals::rowsDeleted),
                                counter("written_bytes", "Bytes written by ended runs", jobs, Totals::bytesWritten),
                                jobGauge(
                                        "last_run_failed",
                                        "Whether the job's last run failed",
                                        jobs,
                                        run -> run.status() == Status.FAILED ? 1 : 0),
                                jobGauge(
                                        "last_run_duration_seconds",
                                        "How long the job's last run took",
                                        jobs,
                                        run -> run.durationMs() / 1000.0),
                                tableGauge(
                                        "table_failed",
                                        "Whether the table's last copy failed",
                                        tables,
                                        standing -> Optional.of(standing.table().hasFailed() ? 1 : 0)),
                                tableGauge(
                                        "table_stale",
                                        "Whether the table is older than its job allows",
                                        tables,
                                        standing -> Optional.of(
                                                standing.staleAt() != null
                                                                && !standing.staleAt()
                                                                        .isAfter(now)
                                                        ? 1
                                                        : 0)),
                                tableGauge(
                                        "table_fresh_timestamp_seconds",
                                        "When the table was last copied",
                                        tables,
                                        standing -> Optional.ofNullable(
                                                        standing.table().freshAt())
                                                .map(Instant::getEpochSecond)),
                                tableGauge(
                                        "table_lag_seconds",
                                        "How far behind the source's log its last commit was",
                                        tables,
                                        standing -> Optional.ofNullable(
                                                        standing.table().last())
                                                .map(TableHealth.Result::lagMs)
                                                .map(lag -> lag / 1000.0))));
        return text.toByteArray();
    }

    private static MetricSnapshot counter(
            String name, String help, List<JobStatistics> jobs, ToLongFunction<Totals> value) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name("lakeferry_" + name).help(help);
        jobs.forEach(job -> counter.dataPoint(count(Labels.of(JOB, job.job()), value.applyAsLong(job.totals()))));
        return counter.build();
    }

    private static CounterSnapshot.CounterDataPointSnapshot count(Labels labels, long value) {
        return CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) value)
                .build();
    }

    private static MetricSnapshot jobGauge(
            String name, String help, List<JobStatistics> jobs, Function<StatusEvent.RunChanged, Number> value) {
        return gauge(
                name,
                help,
                jobs,
                job -> Labels.of(JOB, job.job()),
                job -> Optional.ofNullable(job.lastRun())
                        .map(RunStatistics::event)
                        .map(value));
    }

    private static MetricSnapshot tableGauge(
            String name,
            String help,
            List<Statistics.Standing> tables,
            Function<Statistics.Standing, Optional<Number>> value) {
        return gauge(
                name,
                help,
                tables,
                standing -> Labels.of(
                        JOB, standing.table().job(), "table", standing.table().name()),
                value);
    }

    private static <T> MetricSnapshot gauge(
            String name, String help, List<T> items, Function<T, Labels> labels, Function<T, Optional<Number>> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("lakeferry_" + name).help(help);
        items.forEach(item -> value.apply(item)
                .ifPresent(number -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels.apply(item))
                        .value(number.doubleValue())
                        .build())));
        return gauge.build();
    }
}
