package io.lakeferry.extractor;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.BatchOutput;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Topic;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Cuts the batches of one attempt at a split into frames, and waits whenever the loader's credit is used up. */
final class SplitSender implements BatchOutput {
    /** A loader that is alive but silent for this long has missed the last frames. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Bus bus;
    private final Address loader;
    private final Lease lease;
    private final Cancellation cancellation;

    /** The first frame grows as it fills, since most tables need only a small one. */
    private byte[] frame = new byte[1 << 16];

    private int filled = Frame.HEADER_BYTES;
    private int sent;

    private int credited;
    private @Nullable StagedSplit staged;
    private @Nullable Problem failure;

    SplitSender(Bus bus, Address loader, Lease lease, Cancellation cancellation) {
        this.bus = bus;
        this.loader = loader;
        this.lease = lease;
        this.cancellation = cancellation;
    }

    void open(Frame.Opening opening) {
        sendWhole(Frame.Kind.OPEN, Json.toBytes(opening));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int done = 0;
        while (done < length) {
            if (filled == frame.length && filled < Frame.MAX_BYTES) {
                frame = Arrays.copyOf(frame, Math.min(Frame.MAX_BYTES, 4 * filled));
            } else if (filled == frame.length) {
                send(Frame.Kind.DATA, frame);
                frame = new byte[Frame.MAX_BYTES];
                filled = Frame.HEADER_BYTES;
            }
            int piece = Math.min(length - done, frame.length - filled);
            System.arraycopy(bytes, offset + done, frame, filled, piece);
            filled += piece;
            done += piece;
        }
    }

    @Override
    public void endBatch() {
        send(Frame.Kind.BATCH_END, Arrays.copyOf(frame, filled));
        filled = Frame.HEADER_BYTES;
    }

    /** Returns once the loader has staged everything. */
    StagedSplit finish(long rows) {
        sendWhole(Frame.Kind.END, ByteBuffer.allocate(Long.BYTES).putLong(rows).array());
        await(() -> staged != null);
        return requireNonNull(staged);
    }

    private void sendWhole(Frame.Kind kind, byte[] payload) {
        send(
                kind,
                ByteBuffer.allocate(Frame.HEADER_BYTES + payload.length)
                        .put(Frame.HEADER_BYTES, payload)
                        .array());
    }

    private void send(Frame.Kind kind, byte[] bytes) {
        await(() -> sent - credited < Frame.WINDOW);
        Frame.writeHeader(bytes, kind, lease, sent++);
        var unused = bus.send(new Envelope(Topic.ROW_BATCHES, loader.lane(), loader.name(), bytes))
                .exceptionally(refusal -> {
                    accept(new Order.StagingFailed(lease, Problem.of(refusal)));
                    return null;
                });
    }

    /** Takes the loader's feedback, in any order and any number of times. */
    synchronized void accept(Order feedback) {
        if (feedback instanceof Order.Credit credit) {
            credited = Math.max(credited, credit.frames());
        } else if (feedback instanceof Order.Staged done) {
            staged = done.split();
        } else if (feedback instanceof Order.StagingFailed failed) {
            failure = failed.problem();
        }
        notifyAll();
    }

    private void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (Cancellation.Registration ignored = cancellation.onCancel(() -> accept(new Order.Revoke(lease)))) {
            synchronized (this) {
                while (failure == null && !cancellation.isCancelled() && !condition.getAsBoolean()) {
                    long left = deadline - System.nanoTime();
                    if (left <= 0) {
                        throw ErrorCode.TRANSPORT_FAILED.exception(
                                "the loader took no rows for " + PATIENCE.toMinutes() + " minutes",
                                "Check the loader, its disk and Kafka.");
                    }
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                }
                cancellation.throwIfCancelled();
                if (failure != null) {
                    throw failure.exception();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
