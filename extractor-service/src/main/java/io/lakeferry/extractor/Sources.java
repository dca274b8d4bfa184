package io.lakeferry.extractor;

import io.lakeferry.core.source.Source;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Shares a source, and so its connections, between the tasks of a run, and closes it soon after the last. */
final class Sources {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);

    private static final class Shared {
        private final Source source;
        private int loans;

        Shared(Source source) {
            this.source = source;
        }
    }

    record Loan(Source source, Runnable giveBack) implements AutoCloseable {
        @Override
        public void close() {
            AFTER_A_PAUSE.execute(giveBack);
        }
    }

    private final Function<SealedEndpoint, Source> opener;
    private final Map<SealedEndpoint, Shared> open = new HashMap<>();

    Sources(Function<SealedEndpoint, Source> opener) {
        this.opener = opener;
    }

    synchronized Loan borrow(SealedEndpoint endpoint) {
        Shared shared = open.computeIfAbsent(endpoint, absent -> new Shared(opener.apply(absent)));
        shared.loans++;
        return new Loan(shared.source, () -> {
            if (wasLastLoan(endpoint, shared)) {
                shared.source.close();
            }
        });
    }

    private synchronized boolean wasLastLoan(SealedEndpoint endpoint, Shared shared) {
        return --shared.loans == 0 && open.remove(endpoint, shared);
    }
}
