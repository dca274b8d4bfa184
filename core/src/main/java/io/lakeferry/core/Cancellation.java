package io.lakeferry.core;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Tells running work to stop, also while it is blocked in a driver. */
public final class Cancellation {
    private final Set<Runnable> actions = new LinkedHashSet<>();
    private volatile boolean cancelled;

    public interface Registration extends AutoCloseable {
        /** After this returns, the action is not running and will not run. */
        @Override
        void close();
    }

    public synchronized void cancel() {
        cancelled = true;
        List<Runnable> pending = List.copyOf(actions);
        actions.clear();
        pending.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    /** Runs the action on cancellation, or at once if that has happened. */
    public synchronized Registration onCancel(Runnable action) {
        if (cancelled) {
            action.run();
        } else {
            actions.add(action);
        }
        return () -> {
            synchronized (this) {
                actions.remove(action);
            }
        };
    }

    /** Waits, unless it is cancelled first. */
    public void pause(Duration duration) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        try (Registration ignored = onCancel(() -> over.complete(true))) {
            over.completeOnTimeout(true, duration.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
        throwIfCancelled();
    }
}
