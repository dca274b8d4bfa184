package io.lakeferry.messaging;

import io.lakeferry.messaging.protocol.SealedEndpoint;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Shares a source or a destination, and so its connections, between the tasks of a run, and closes it soon after the last. */
public final class Shared<T> {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);

    private final class Entry {
        private final T value;
        private int loans;

        Entry(T value) {
            this.value = value;
        }
    }

    public record Loan<T>(T value, Runnable giveBack) implements AutoCloseable {
        @Override
        public void close() {
            AFTER_A_PAUSE.execute(giveBack);
        }
    }

    private final Function<SealedEndpoint, T> opener;
    private final Consumer<T> closer;
    private final Map<SealedEndpoint, Entry> open = new HashMap<>();

    public Shared(Function<SealedEndpoint, T> opener, Consumer<T> closer) {
        this.opener = opener;
        this.closer = closer;
    }

    public synchronized Loan<T> borrow(SealedEndpoint endpoint) {
        Entry entry = open.computeIfAbsent(endpoint, absent -> new Entry(opener.apply(absent)));
        entry.loans++;
        return new Loan<>(entry.value, () -> {
            if (wasLastLoan(endpoint, entry)) {
                closer.accept(entry.value);
            }
        });
    }

    private synchronized boolean wasLastLoan(SealedEndpoint endpoint, Entry entry) {
        return --entry.loans == 0 && open.remove(endpoint, entry);
    }
}
