package io.lakeferry.connector.delta;

import io.lakeferry.storage.Folder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** The file that holds the deletion vectors of one commit, in the format of Delta's protocol. */
final class DeletionVectors {
    record Vector(UUID file, int offset, int bytes, long rows) {}

    private static final Pattern NAME =
            Pattern.compile("deletion_vector_([0-9a-f]{8})-([0-9a-f]{4})-([0-9a-f]{4})-1fe7-7[0-9a-f]{11}\\.bin");
    /** The name must be a UUID. Ours starts with the load's token and this mark, by which a vacuum knows it. */
    private static final long MARK = 0x1fe7_7000_0000_0000L;

    private static final long RANDOM_BOUND = 1L << 44;
    private static final int MAGIC = 1681511377;
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + Integer.BYTES;
    private static final int FORMAT_VERSION = 1;

    private final UUID id;
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();

    DeletionVectors(long token) {
        this.id = new UUID(token, MARK | ThreadLocalRandom.current().nextLong(RANDOM_BOUND));
        content.write(FORMAT_VERSION);
    }

    /** The token of the load that wrote a file of that name, if one did. */
    static Optional<Long> tokenIn(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(Long.parseUnsignedLong(parts.group(1) + parts.group(2) + parts.group(3), 16))
                : Optional.empty();
    }

    Vector add(RoaringBitmap rows) {
        rows.runOptimize();
        // One bucket, for the positions whose upper 32 bits are zero.
        ByteBuffer data = ByteBuffer.allocate(HEADER_BYTES + rows.serializedSizeInBytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putLong(1)
                .putInt(0);
        rows.serialize(data);
        CRC32 checksum = new CRC32();
        checksum.update(data.array());
        Vector vector = new Vector(id, content.size(), data.capacity(), rows.getLongCardinality());
        content.writeBytes(ByteBuffer.allocate(data.capacity() + 2 * Integer.BYTES)
                .putInt(data.capacity())
                .put(data.array())
                .putInt((int) checksum.getValue())
                .array());
        return vector;
    }

    String name() {
        return "deletion_vector_" + id + ".bin";
    }

    void write(Folder folder) throws IOException {
        folder.create(name(), content.toByteArray());
    }
}
