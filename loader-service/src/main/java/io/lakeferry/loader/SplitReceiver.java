package io.lakeferry.loader;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Work;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.SplitTarget;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Stages the frames of one attempt at a split, and returns credit as it goes. Duplicates are dropped; a gap fails it. */
final class SplitReceiver {
    private static final int FRAMES_PER_CREDIT = Frame.WINDOW / 2;

    private final Work work;
    private final Frame.Opening opening;
    private final Bus bus;
    /** Bounded by the sender's credit. An empty item wakes the thread when the lease is revoked. */
    private final BlockingQueue<Optional<Frame>> queue = new LinkedBlockingQueue<>();

    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private int lastOffered;

    SplitReceiver(Work work, Frame.Opening opening, Bus bus) {
        this.work = work;
        this.opening = opening;
        this.bus = bus;
    }

    void offer(Frame frame) {
        if (frame.sequence() > lastOffered) {
            lastOffered = frame.sequence();
            queue.add(Optional.of(frame));
        }
    }

    void run(Shared<Destination> destinations) {
        SplitTarget target = opening.target();
        try {
            StagedSplit staged;
            try (Cancellation.Registration ignored = work.cancellation().onCancel(() -> queue.add(Optional.empty()));
                    Shared.Loan<Destination> loan = destinations.borrow(target.destination());
                    Staging staging = loan.value()
                            .stage(target.load(), target.split(), work.lease().attempt())) {
                staged = stage(staging);
            }
            tell(new Order.Staged(work.lease(), staged));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            if (!work.cancellation().isCancelled()) {
                tell(new Order.StagingFailed(work.lease(), Worker.explain(e)));
            }
        } finally {
            ended.complete(null);
        }
    }

    private StagedSplit stage(Staging staging) throws InterruptedException {
        for (int sequence = 1; ; sequence++) {
            Frame frame = queue.take().orElseThrow(CancellationException::new);
            work.cancellation().throwIfCancelled();
            if (frame.sequence() != sequence) {
                throw ErrorCode.TRANSPORT_FAILED.exception(
                        "Kafka lost part of the rows on their way to the loader",
                        "Let the topic row-batches retain more.");
            }
            if (frame.kind() == Frame.Kind.END) {
                StagedSplit staged = staging.finish();
                StagedSplit.requireSameRows(frame.rows(), staged.rows());
                return staged;
            }
            frame.writePayloadTo(staging);
            if (frame.kind() == Frame.Kind.BATCH_END) {
                staging.endBatch();
            }
            if ((sequence + 1) % FRAMES_PER_CREDIT == 0) {
                tell(new Order.Credit(work.lease(), sequence + 1));
            }
        }
    }

    /** If Kafka does not take it, the extractor runs out of patience and the split is read again. */
    private void tell(Order feedback) {
        var unused = bus.send(Envelope.of(opening.extractor(), feedback));
    }

    boolean stages(Load load) {
        return opening.target().load().equals(load);
    }

    void stop() {
        work.cancellation().cancel();
        ended.join();
    }
}
