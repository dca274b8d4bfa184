package io.lakeferry.messaging;

import io.lakeferry.messaging.protocol.SealedEndpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Shares a source or a destination, and so its connections, between the tasks of a run, and closes it soon after the last. */
public final class Shared<T> {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);
    /** Many short runs must not pile up connections to one server. */
    private static final int MAX_UNUSED = 16;

    private final class Entry {
        private final T value;
        private int loans;
        private long returns;

        Entry(T value) {
            this.value = value;
        }
    }

    public record Loan<T>(T value, Runnable giveBack) implements AutoCloseable {
        @Override
        public void close() {
            giveBack.run();
        }
    }

    private final Function<SealedEndpoint, T> opener;
    private final Consumer<T> closer;
    /** The one that was borrowed last comes last. */
    private final Map<SealedEndpoint, Entry> open = new LinkedHashMap<>(MAX_UNUSED, 0.75f, true);

    public Shared(Function<SealedEndpoint, T> opener, Consumer<T> closer) {
        this.opener = opener;
        this.closer = closer;
    }

    public synchronized Loan<T> borrow(SealedEndpoint endpoint) {
        Entry entry = open.computeIfAbsent(endpoint, absent -> new Entry(opener.apply(absent)));
        entry.loans++;
        return new Loan<>(entry.value, () -> giveBack(entry));
    }

    private synchronized void giveBack(Entry entry) {
        entry.loans--;
        AFTER_A_PAUSE.execute(closing(entry, ++entry.returns));
        List<Entry> unused =
                open.values().stream().filter(other -> other.loans == 0).toList();
        if (unused.size() > MAX_UNUSED) {
            var ignored = CompletableFuture.runAsync(closing(unused.get(0), unused.get(0).returns));
        }
    }

    /** Does nothing if the entry has been borrowed since. */
    private Runnable closing(Entry entry, long returns) {
        return () -> {
            synchronized (this) {
                if (entry.loans > 0
                        || entry.returns != returns
                        || !open.values().remove(entry)) {
                    return;
                }
            }
            closer.accept(entry.value);
        };
    }
}
