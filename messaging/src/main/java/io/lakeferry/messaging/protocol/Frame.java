package io.lakeferry.messaging.protocol;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.BatchOutput;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A record of {@code row-batches}: a header, and a piece of the byte stream of one attempt at a split. */
public final class Frame {
    public enum Kind {
        /** The first frame; its payload is an {@link Opening}. */
        OPEN,
        DATA,
        /** The last piece of a batch. */
        BATCH_END,
        /** The last frame; its payload is the number of rows sent, as a long. */
        END
    }

    public record Opening(Address extractor, SplitTarget target) {}

    public static final int HEADER_BYTES = 1 + 2 * Long.BYTES + 2 * Integer.BYTES;
    public static final int MAX_BYTES = 900_000;
    /** How many frames an extractor may be ahead of the loader's credit. */
    public static final int WINDOW = 10;

    private static final int LEASE_OFFSET = 1;
    private static final int SEQUENCE_OFFSET = HEADER_BYTES - Integer.BYTES;
    private static final List<Kind> KINDS = List.of(Kind.values());

    private final ByteBuffer bytes;

    private Frame(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    /** Fills in the header, for which the array has room at its start. */
    public static void writeHeader(byte[] frame, Kind kind, Lease lease, int sequence) {
        ByteBuffer.wrap(frame)
                .put((byte) KINDS.indexOf(kind))
                .putLong(lease.task().getMostSignificantBits())
                .putLong(lease.task().getLeastSignificantBits())
                .putInt(lease.attempt())
                .putInt(sequence);
    }

    public static Optional<Frame> parse(byte[] bytes) {
        return bytes.length >= HEADER_BYTES && bytes[0] >= 0 && bytes[0] < KINDS.size()
                ? Optional.of(new Frame(bytes))
                : Optional.empty();
    }

    public Kind kind() {
        return KINDS.get(bytes.get(0));
    }

    public Lease lease() {
        return new Lease(
                new UUID(bytes.getLong(LEASE_OFFSET), bytes.getLong(LEASE_OFFSET + Long.BYTES)),
                bytes.getInt(LEASE_OFFSET + 2 * Long.BYTES));
    }

    /** Counted from 0. */
    public int sequence() {
        return bytes.getInt(SEQUENCE_OFFSET);
    }

    public void writePayloadTo(BatchOutput output) {
        output.write(bytes.array(), HEADER_BYTES, bytes.capacity() - HEADER_BYTES);
    }

    public Opening opening() {
        return Json.parse(Arrays.copyOfRange(bytes.array(), HEADER_BYTES, bytes.capacity()), Opening.class);
    }

    public long rows() {
        return bytes.getLong(HEADER_BYTES);
    }
}
