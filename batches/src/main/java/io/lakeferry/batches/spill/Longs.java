package io.lakeferry.batches.spill;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** An array of any length that starts as zeros. A long one is a mapped file, and so takes no heap. */
public final class Longs implements AutoCloseable {
    private static final int MAX_LENGTH_IN_HEAP = 1 << 20;
    private static final int PART_BITS = 27;
    private static final int ZERO_BYTES = 1 << 20;

    private final LongBuffer[] parts;
    private @Nullable FileChannel file;

    public Longs(long length) {
        this.parts = new LongBuffer[(int) (length >> PART_BITS) + 1];
        if (length <= MAX_LENGTH_IN_HEAP) {
            parts[0] = LongBuffer.allocate((int) length);
            return;
        }
        try {
            FileChannel opened = TemporaryFiles.open();
            this.file = opened;
            // Written out now, as a full disk would show in a mapped file only by a crash.
            ByteBuffer zeros = ByteBuffer.allocate(ZERO_BYTES);
            for (long position = 0; position < length * Long.BYTES; position += ZERO_BYTES) {
                TemporaryFiles.writeFully(opened, zeros.clear(), position);
            }
            for (int part = 0; part < parts.length; part++) {
                long start = (long) part << PART_BITS;
                parts[part] = opened.map(
                                FileChannel.MapMode.READ_WRITE,
                                start * Long.BYTES,
                                Math.min(length - start, 1L << PART_BITS) * Long.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer();
            }
        } catch (IOException e) {
            TemporaryFiles.close(file);
            throw TemporaryFiles.failure(e);
        }
    }

    public long get(long index) {
        return parts[(int) (index >> PART_BITS)].get((int) index & ((1 << PART_BITS) - 1));
    }

    public void set(long index, long value) {
        parts[(int) (index >> PART_BITS)].put((int) index & ((1 << PART_BITS) - 1), value);
    }

    @Override
    public void close() {
        TemporaryFiles.close(file);
    }
}
