package io.lakeferry.job.state;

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
