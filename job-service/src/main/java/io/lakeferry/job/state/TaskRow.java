package io.lakeferry.job.state;

import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Lease;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task without its content.
 *
 * @param worker the holder of the lease, while there is one
 * @param loader the one that stages a split while it is read
 * @param since on the coordinator's clock: when it may start, or when its lease was last renewed
 * @param pinned the only worker that can do it
 * @param pool of the worker that it needs; empty for none
 */
public record TaskRow(
        Lease lease,
        TableKey table,
        Kind kind,
        State state,
        @Nullable Address worker,
        @Nullable Address loader,
        long since,
        long rowsRead,
        @Nullable Address pinned,
        String pool,
        String loaderPool) {
    /** Which workers it needs. */
    public enum Kind {
        EXTRACT,
        /** An extractor and a loader together. */
        READ,
        LOAD
    }

    public enum State {
        WAITING,
        LEASED,
        /** Answered, and still holding a snapshot for other tasks. It takes no slot. */
        HELD,
        DONE
    }

    public List<Address> holders() {
        return Stream.concat(Stream.ofNullable(worker), Stream.ofNullable(loader))
                .toList();
    }
}
