package io.lakeferry.extractor;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.Window;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks a source which of several tables have nothing new. Time spent on the others is lost, and so is limited. */
final class IdleSurvey {
    private static final Duration MAX_LOST = Duration.ofSeconds(1);

    private IdleSurvey() {}

    static Result.Idle run(Source source, Task.FindIdle task, Cancellation lease) {
        Map<Integer, List<String>> idle = new HashMap<>();
        long lost = 0;
        for (Iterator<Map.Entry<Integer, ReadRequest>> rest =
                        task.requests().entrySet().iterator();
                rest.hasNext() && lost < MAX_LOST.toNanos(); ) {
            lease.throwIfCancelled();
            Map.Entry<Integer, ReadRequest> table = rest.next();
            long start = System.nanoTime();
            Optional<Window> window = idleWindow(source, table.getValue());
            window.ifPresent(found -> idle.put(table.getKey(), found.notes()));
            lost += window.isPresent() ? 0 : System.nanoTime() - start;
        }
        return new Result.Idle(idle);
    }

    private static Optional<Window> idleWindow(Source source, ReadRequest request) {
        Cancellation timeUp = new Cancellation();
        CompletableFuture<Void> answered = new CompletableFuture<>();
        var unused = answered.orTimeout(MAX_LOST.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyAsync(late -> {
                    timeUp.cancel();
                    return null;
                });
        try {
            return source.idleWindow(request, timeUp);
        } catch (LakeferryException | CancellationException e) {
            // The table's own run will meet this again, and report it.
            return Optional.empty();
        } finally {
            answered.complete(null);
        }
    }
}
