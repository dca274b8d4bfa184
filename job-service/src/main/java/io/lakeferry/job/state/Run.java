package io.lakeferry.job.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.source.Start;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A run as it is stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Run {
    public record Side(String place, SealedEndpoint endpoint) {}

    private final String id;
    private final String job;
    private final String idempotencyKey;
    private final Side source;
    private final Side destination;
    private Start.@Nullable Between repair;
    private @Nullable Integer parallelTables;
    private List<List<Integer>> groups = List.of();
    private @Nullable LogRun log;
    /** How many continuous runs have come before this one, under one command. */
    private int renewals;

    private @Nullable String successorKey;
    private boolean pauses;
    private Status status = Status.WAITING;
    private Instant startedAt = Instant.now();
    private long durationMs;
    private int tableCount;
    private boolean cancelled;
    private @Nullable Problem error;

    @JsonCreator
    public Run(
            @JsonProperty("id") String id,
            @JsonProperty("job") String job,
            @JsonProperty("idempotencyKey") String idempotencyKey,
            @JsonProperty("source") Side source,
            @JsonProperty("destination") Side destination) {
        this.id = id;
        this.job = job;
        this.idempotencyKey = idempotencyKey;
        this.source = source;
        this.destination = destination;
    }

    public void start(Instant now) {
        status = Status.RUNNING;
        startedAt = now;
    }

    public void setRepair(Start.@Nullable Between window) {
        repair = window;
    }

    public void setParallelTables(@Nullable Integer count) {
        parallelTables = count;
    }

    public void setLog(LogRun fresh) {
        log = fresh;
    }

    /** Null in a run that was stored without one. */
    public @Nullable LogRun log() {
        return log;
    }

    /** The run that goes on where this continuous one has ended. After a failure it pauses first. */
    public Run renew(boolean afterPause) {
        LogRun followed = requireNonNull(log);
        successorKey = (renewals == 0 ? idempotencyKey : idempotencyKey.substring(0, idempotencyKey.lastIndexOf('#')))
                + "#" + (renewals + 1);
        Run next = new Run(UUID.randomUUID().toString(), job, successorKey, source, destination);
        next.parallelTables = parallelTables;
        next.log = new LogRun(followed.settings(), true);
        next.renewals = renewals + 1;
        next.pauses = afterPause;
        return next;
    }

    public boolean isRenewal() {
        return renewals > 0;
    }

    public boolean pausesFirst() {
        return pauses;
    }

    public @Nullable String successorKey() {
        return successorKey;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public void setGroups(List<List<Integer>> linked) {
        groups = linked;
    }

    public @Nullable Integer parallelTables() {
        return parallelTables;
    }

    /** The indexes of the tables that commit together with this one, itself included; empty if it commits alone. */
    public Optional<List<Integer>> groupOf(int table) {
        return groups.stream().filter(group -> group.contains(table)).findFirst();
    }

    public void setTableCount(int count) {
        tableCount = count;
    }

    public void markCancelled() {
        cancelled = true;
    }

    public void finish(Status outcome, @Nullable Problem problem, Instant now) {
        status = outcome;
        error = problem;
        durationMs = Duration.between(startedAt, now).toMillis();
    }

    StatusEvent event() {
        Problem shown = error == null ? null : error.withDetail(null);
        return new StatusEvent.RunChanged(
                StatusEvent.VERSION,
                id,
                job,
                List.of(idempotencyKey),
                status,
                startedAt,
                durationMs,
                tableCount,
                shown);
    }

    public String id() {
        return id;
    }

    public String job() {
        return job;
    }

    String idempotencyKey() {
        return idempotencyKey;
    }

    public Side source() {
        return source;
    }

    public Side destination() {
        return destination;
    }

    public Start.@Nullable Between repair() {
        return repair;
    }

    public Status status() {
        return status;
    }

    public int tableCount() {
        return tableCount;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public @Nullable Problem error() {
        return error;
    }
}
