package io.lakeferry.extractor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Role;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SplitSenderTest {
    private final Lease lease = new Lease(UUID.randomUUID(), 1);
    private final Cancellation cancellation = new Cancellation();
    private final BlockingQueue<Envelope> sent = new LinkedBlockingQueue<>();
    private final SplitSender sender = new SplitSender(
            envelope -> {
                sent.add(envelope);
                return CompletableFuture.completedFuture(null);
            },
            new Address(Role.LOADER, "loader", 3),
            lease,
            cancellation);

    private FutureTask<StagedSplit> sendOneHugeValue() throws InterruptedException {
        FutureTask<StagedSplit> task = new FutureTask<>(() -> {
            byte[] value = new byte[(Frame.WINDOW + 3) * Frame.MAX_BYTES];
            sender.write(value, 0, value.length);
            sender.endBatch();
            return sender.finish(1);
        });
        Thread thread = new Thread(task);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            thread.join(1);
        }
        return task;
    }

    @Test
    void runsOnlyAWindowAheadOfTheCredit() throws Exception {
        FutureTask<StagedSplit> task = sendOneHugeValue();
        assertThat(sent).hasSize(Frame.WINDOW);

        StagedSplit staged = new StagedSplit(0, 1, 1, 1, 1);
        sender.accept(new Order.Credit(lease, 5));
        sender.accept(new Order.Credit(lease, 1));
        sender.accept(new Order.Staged(lease, staged));

        assertThat(task.get()).isEqualTo(staged);
        assertThat(sent.stream()
                        .map(envelope ->
                                Frame.parse(envelope.value()).orElseThrow().sequence()))
                .containsExactlyElementsOf(
                        IntStream.range(0, Frame.WINDOW + 5).boxed().toList());
    }

    @Test
    void stopsWaitingWhenCancelled() throws InterruptedException {
        FutureTask<StagedSplit> task = sendOneHugeValue();

        cancellation.cancel();

        assertThatThrownBy(task::get).hasCauseInstanceOf(CancellationException.class);
    }
}
