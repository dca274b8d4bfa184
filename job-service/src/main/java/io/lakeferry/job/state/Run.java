package io.lakeferry.job.state;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.source.Start;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as it is stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Run {
    public record Side(String place, SealedEndpoint endpoint) {}

    /** Keeps an event well within a Kafka record. */
    private static final int MAX_KEYS = 1000;

    private final String id;
    private final String job;
    /** Of the first command. */
    private final String idempotencyKey;

    private List<String> keys;
    private Side source;
    private Side destination;
    private @Nullable Trigger trigger;
    private Start.@Nullable Between repair;
    private @Nullable Integer parallelTables;
    private @Nullable Duration timeout;
    private List<List<Integer>> groups = List.of();
    private @Nullable LogRun log;
    /** How many retries or continuous runs have come before this one, under one command. */
    private int renewals;

    private @Nullable String nextRunId;
    private boolean retriedWhole;
    /** When it may start or, once it has, when it times out. */
    private @Nullable Instant due;

    private boolean partial;
    private int revision;
    private Status status = Status.WAITING;
    private Instant startedAt = Instant.EPOCH;
    private long durationMs;
    private int tableCount;
    private boolean cancelled;
    private boolean timedOut;
    private @Nullable Problem error;

    @JsonCreator
    Run(
            @JsonProperty("id") String id,
            @JsonProperty("job") String job,
            @JsonProperty("idempotencyKey") String idempotencyKey,
            @JsonProperty("source") Side source,
            @JsonProperty("destination") Side destination) {
        this.id = id;
        this.job = job;
        this.idempotencyKey = idempotencyKey;
        this.keys = List.of(idempotencyKey);
        this.source = source;
        this.destination = destination;
    }

    public static Run of(RunRequest request, State state) {
        Job job = request.job();
        Run run = new Run(
                UUID.randomUUID().toString(),
                job.name(),
                request.key(),
                sourceOf(job, state.secrets()),
                destinationOf(job, state.secrets()));
        run.startedAt = state.now();
        run.repair = request.repair();
        run.partial = request.tables() != null;
        run.takeTurnOf(request);
        run.takeSettings(job);
        return run;
    }

    public static Side sourceOf(Job job, Secrets secrets) {
        return new Side(
                job.source().place(), secrets.seal(job.source(), job.pools().source()));
    }

    public static Side destinationOf(Job job, Secrets secrets) {
        return new Side(
                job.destination().place(),
                secrets.seal(job.destination(), job.pools().destination()));
    }

    private void takeTurnOf(RunRequest request) {
        trigger = request.trigger();
        renewals = request.renewals();
        due = request.notBefore();
    }

    private void takeSettings(Job current) {
        parallelTables = current.parallelTables();
        timeout = current.timing().timeout();
        log = new LogRun(current.log(), current.timing().continuous() && repair == null);
    }

    /** Of a waiting run. */
    public boolean canAnswer(RunRequest request) {
        return repair == null && request.repair() == null && keys.size() < MAX_KEYS;
    }

    /** A waiting run takes on a further command, and the job as it is now. One that was pausing starts at once. */
    public void join(RunRequest request, Secrets secrets) {
        keys = Stream.concat(keys.stream(), Stream.of(request.key())).toList();
        partial &= request.tables() != null;
        source = sourceOf(request.job(), secrets);
        destination = destinationOf(request.job(), secrets);
        takeSettings(request.job());
        if (due != null && request.notBefore() == null) {
            takeTurnOf(request);
        }
    }

    public void forget(String key) {
        keys = keys.stream().filter(other -> !other.equals(key)).toList();
    }

    public void start(Instant now) {
        status = Status.RUNNING;
        startedAt = now;
        due = timeout == null ? null : now.plus(timeout);
    }

    /** The key of the retry or continuous run that follows. */
    public String successorKey() {
        return (renewals == 0
                        ? keys.get(keys.size() - 1)
                        : idempotencyKey.substring(0, idempotencyKey.lastIndexOf('#')))
                + "#" + (renewals + 1);
    }

    public void setNext(String runId, boolean retriesAll) {
        nextRunId = runId;
        retriedWhole = retriesAll;
    }

    public void setGroups(List<List<Integer>> linked) {
        groups = linked;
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
        due = null;
    }

    public void markTimedOut() {
        timedOut = true;
    }

    public void finish(Status outcome, @Nullable Problem problem, Instant now) {
        durationMs =
                status == Status.WAITING ? 0 : Duration.between(startedAt, now).toMillis();
        status = outcome;
        error = problem;
        due = null;
    }

    StatusEvent nextEvent() {
        return new StatusEvent.RunChanged(
                StatusEvent.VERSION,
                id,
                job,
                ++revision,
                keys,
                trigger,
                status,
                startedAt,
                durationMs,
                tableCount,
                partial,
                nextRunId,
                retriedWhole,
                error == null ? null : error.withDetail(null));
    }

    /** @param shown leaves of an error what the reader may see */
    public RunReport report(List<TableRun> tables, UnaryOperator<Problem> shown) {
        return new RunReport(
                id,
                job,
                status,
                startedAt,
                durationMs,
                nextRunId,
                retriedWhole,
                error == null ? null : shown.apply(error),
                tables.stream()
                        .map(TableRun::report)
                        .map(table -> table.error() == null
                                ? table
                                : table.with(table.position(), shown.apply(table.error())))
                        .toList());
    }

    public String id() {
        return id;
    }

    public String job() {
        return job;
    }

    public List<String> keys() {
        return keys;
    }

    public @Nullable Trigger trigger() {
        return trigger;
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

    public @Nullable Integer parallelTables() {
        return parallelTables;
    }

    /** Null in a run that was stored without one. */
    public @Nullable LogRun log() {
        return log;
    }

    public boolean isContinuous() {
        return log != null && log.isContinuous();
    }

    public int renewals() {
        return renewals;
    }

    public @Nullable Instant due() {
        return due;
    }

    public boolean isPartial() {
        return partial;
    }

    public Status status() {
        return status;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public long durationMs() {
        return durationMs;
    }

    public int tableCount() {
        return tableCount;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public boolean hasTimedOut() {
        return timedOut;
    }

    public @Nullable Problem error() {
        return error;
    }
}
