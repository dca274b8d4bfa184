package io.lakeferry.core.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.lakeferry.core.error.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the public topic {@code status-events}. Each carries a whole state, not a difference, so duplicates and
 * reordering do no harm.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface StatusEvent {
    int VERSION = 1;

    /** @param tableCount zero until the source's tables are listed */
    @JsonTypeName("run")
    record RunChanged(
            int version,
            String runId,
            String job,
            List<String> idempotencyKeys,
            Status status,
            Instant startedAt,
            long durationMs,
            int tableCount,
            @Nullable Problem error)
            implements StatusEvent {}

    /** @param revision grows with each event of that table in that run */
    @JsonTypeName("table")
    record TableChanged(int version, String runId, String job, int index, int revision, TableReport table)
            implements StatusEvent {}

    @JsonTypeName("rejected")
    record CommandRejected(int version, List<String> idempotencyKeys, Problem error) implements StatusEvent {}
}
