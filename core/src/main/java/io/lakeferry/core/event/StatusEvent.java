package io.lakeferry.core.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Timing;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of the public topic {@code status-events}. Each carries a whole state, not a difference, so duplicates and reordering do no harm. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface StatusEvent {
    int VERSION = 1;

    /**
     * @param revision grows with each event of that run
     * @param startedAt while it waits, when it was asked for
     * @param tableCount zero until the source's tables are listed
     * @param partial whether it copies only some of the job's tables
     * @param nextRunId the run that retries this one, or that takes over from a continuous one
     * @param retriedWhole whether the next run tries all that failed in this one again
     */
    @JsonTypeName("run")
    record RunChanged(
            int version,
            String runId,
            String job,
            int revision,
            List<String> idempotencyKeys,
            @Nullable Trigger trigger,
            Status status,
            Instant startedAt,
            long durationMs,
            int tableCount,
            boolean partial,
            @Nullable String nextRunId,
            boolean retriedWhole,
            @Nullable Problem error)
            implements StatusEvent {}

    /**
     * @param revision grows with each event of that table in that run
     * @param sealedPosition the table's {@link Positions}, encrypted for monitor-service
     */
    @JsonTypeName("table")
    record TableChanged(
            int version,
            String runId,
            String job,
            int index,
            int revision,
            TableReport table,
            @Nullable String sealedPosition)
            implements StatusEvent {}

    /** @param timing null once the job is deleted */
    @JsonTypeName("job")
    record JobChanged(
            int version,
            String job,
            Instant changedAt,
            boolean paused,
            @Nullable Timing timing) implements StatusEvent {}

    @JsonTypeName("rejected")
    record CommandRejected(int version, List<String> idempotencyKeys, Problem error) implements StatusEvent {}
}
