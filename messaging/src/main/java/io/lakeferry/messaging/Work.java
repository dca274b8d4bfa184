package io.lakeferry.messaging;

import io.lakeferry.core.Cancellation;
import io.lakeferry.messaging.protocol.Lease;
import org.jspecify.annotations.Nullable;

/** A lease that a worker is holding. */
public final class Work {
    private final Lease lease;
    private final Cancellation cancellation = new Cancellation();
    private volatile long rows;
    private volatile @Nullable Runnable release;

    Work(Lease lease) {
        this.lease = lease;
    }

    public Lease lease() {
        return lease;
    }

    /** Fires when the lease is revoked. */
    public Cancellation cancellation() {
        return cancellation;
    }

    public void reportRows(long rowsSoFar) {
        rows = rowsSoFar;
    }

    /** Keeps the lease alive after the reply, until job-service revokes it. */
    public void holdUntilRevoked(Runnable onRelease) {
        release = onRelease;
    }

    long rows() {
        return rows;
    }

    @Nullable
    Runnable release() {
        return release;
    }
}
