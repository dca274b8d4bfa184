package io.lakeferry.batches.read;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spreads work on files over the processors. The threads are shared, so memory does not grow with the callers. */
public final class Parallel {
    private static final int MAX_THREADS = 8;
    /** A thread holds a row group that it writes, and the pages that it reads. */
    private static final long HEAP_PER_THREAD = 256L << 20;

    private static final ExecutorService THREADS = Executors.newFixedThreadPool(
            (int) Math.max(
                    1,
                    Math.min(
                            Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()),
                            Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD)),
            work -> {
                Thread thread = new Thread(work, "files");
                thread.setDaemon(true);
                return thread;
            });

    private Parallel() {}

    /** Returns, or throws the first failure, only when none of the work is running. The work must not call this. */
    public static <T> void forEach(Collection<T> items, Consumer<T> work) {
        if (items.size() < 2) {
            items.forEach(work);
            return;
        }
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        CompletableFuture.allOf(items.stream()
                        .map(item -> CompletableFuture.runAsync(
                                () -> {
                                    try {
                                        if (failure.get() == null) {
                                            work.accept(item);
                                        }
                                    } catch (RuntimeException | Error e) {
                                        failure.compareAndSet(null, e);
                                    }
                                },
                                THREADS))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        if (failure.get() instanceof RuntimeException exception) {
            throw exception;
        }
        if (failure.get() instanceof Error error) {
            throw error;
        }
    }
}
