package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.Problem;
import org.jspecify.annotations.Nullable;

/** A record of {@code extract-tasks} or {@code load-tasks}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Order {
    Lease lease();

    /** @param loader the one that stages the split, if the task reads one */
    record Assign(Lease lease, Task task, @Nullable Address loader) implements Order {}

    record Revoke(Lease lease) implements Order {}

    /** From a loader: it has consumed this many frames of the split, in all. */
    record Credit(Lease lease, int frames) implements Order {}

    record Staged(Lease lease, StagedSplit split) implements Order {}

    record StagingFailed(Lease lease, Problem problem) implements Order {}
}
