package io.lakeferry.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.type.TableName;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import io.lakeferry.messaging.protocol.SplitTarget;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class ReceiversTest {
    private final Lease lease = new Lease(UUID.randomUUID(), 1);
    private final BlockingQueue<Order> feedback = new LinkedBlockingQueue<>();
    private final Bus bus = envelope -> {
        feedback.add(Json.parse(envelope.value(), Order.class));
        return CompletableFuture.completedFuture(null);
    };
    private final Worker worker = new Worker(Role.LOADER, 0, bus);

    @TempDir
    Path lake;

    private final Receivers receivers = new Receivers(
            worker,
            bus,
            new Shared<>(
                    endpoint -> DestinationConnector.find(new Endpoint("", lake.toString(), null, null, "/")),
                    Destination::close));
    private final Load load = new Load(
            "job",
            "run",
            new TableName(null, "t"),
            TableSettings.DEFAULT,
            List.of(),
            2,
            0,
            -1,
            List.of(),
            RowIdentity.NONE,
            List.of(),
            true,
            null,
            Bookmark.of(WriteMode.OVERWRITE),
            null,
            null);

    private void send(Frame.Kind kind, int sequence, byte[] payload) {
        byte[] bytes = ByteBuffer.allocate(Frame.HEADER_BYTES + payload.length)
                .put(Frame.HEADER_BYTES, payload)
                .array();
        Frame.writeHeader(bytes, kind, lease, sequence);
        receivers.accept(Frame.parse(bytes).orElseThrow());
    }

    private void open() {
        SplitTarget target = new SplitTarget(new SealedEndpoint("", "", null), load, 0);
        send(Frame.Kind.OPEN, 0, Json.toBytes(new Frame.Opening(new Address(Role.EXTRACTOR, "extractor", 0), target)));
    }

    @Test
    void dropsDuplicatesAndReturnsCredit() throws Exception {
        // Too large for any buffer on the way to the file.
        byte[] piece = new byte[100_000];
        for (int sequence = 1; sequence < Frame.WINDOW / 2; sequence++) {
            open();
            send(Frame.Kind.DATA, sequence, piece);
            send(Frame.Kind.DATA, sequence, piece);
            send(Frame.Kind.DATA, 1, piece);
        }

        assertThat(feedback.take()).isEqualTo(new Order.Credit(lease, Frame.WINDOW / 2));
        assertThat(lake.resolve("t").toFile().listFiles()[0]).hasSize(4L * piece.length);
        receivers.stop(load);
        assertThat(lake.resolve("t")).isEmptyDirectory();
    }

    @Test
    void aGapFailsTheAttemptAndLeavesNothing() throws InterruptedException {
        open();
        send(Frame.Kind.DATA, 1, new byte[] {1});
        send(Frame.Kind.DATA, 3, new byte[] {3});

        assertThat(((Order.StagingFailed) feedback.take()).problem().code()).isEqualTo(ErrorCode.TRANSPORT_FAILED);
        assertThat(lake.resolve("t")).isEmptyDirectory();
    }

    @Test
    void theEndMarkerMustCountTheRowsThatCame() throws InterruptedException {
        open();
        send(Frame.Kind.END, 1, ByteBuffer.allocate(Long.BYTES).putLong(5).array());

        assertThat(((Order.StagingFailed) feedback.take()).problem().code()).isEqualTo(ErrorCode.ROW_COUNT_MISMATCH);
    }
}
