package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of {@code control}, which job-service reads. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Report {
    record Heartbeat(
            Address worker, @Nullable String pool, @Nullable String host, int slots, int streams, List<Held> leases)
            implements Report {}

    record Reply(Lease lease, Result result) implements Report {}

    /** From job-service to itself. Reading it shows that every earlier heartbeat has been read too. */
    record Tick() implements Report {}

    record Held(Lease lease, long rows) {}
}
