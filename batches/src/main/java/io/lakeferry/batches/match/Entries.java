package io.lakeferry.batches.match;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.spill.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry for each of many rows, divided by hash into parts that fit in memory. Beyond a fixed size they go to a
 * temporary file. An entry is the two halves of the row's hash, its place, and perhaps its rank.
 */
final class Entries implements AutoCloseable {
    interface Visitor {
        void visit(long[] entries, int offset);
    }

    static final int HIGH = 0;
    static final int LOW = 1;
    static final int PLACE = 2;
    static final int RANK = 3;

    private static final int BLOCK_ENTRIES = 512;
    private static final int MAX_BLOCKS_IN_MEMORY = 1024;

    private static final class Part {
        private final List<long[]> full = new ArrayList<>();
        private final List<Long> spilled = new ArrayList<>();
        private long[] block = {};
        private int filled;
    }

    private final int width;
    private final Part[] parts;
    private int blocksInMemory;
    private @Nullable FileChannel file;

    Entries(int partCount, boolean ranked) {
        this.width = ranked ? RANK + 1 : RANK;
        this.parts = Stream.generate(Part::new).limit(partCount).toArray(Part[]::new);
    }

    int width() {
        return width;
    }

    synchronized void addAll(long[] entries, int length) {
        for (int offset = 0; offset < length; offset += width) {
            Part part = parts[(int) (((entries[offset + HIGH] >>> Integer.SIZE) * parts.length) >>> Integer.SIZE)];
            if (part.filled == part.block.length) {
                nextBlock(part);
            }
            System.arraycopy(entries, offset, part.block, part.filled, width);
            part.filled += width;
        }
    }

    private void nextBlock(Part part) {
        if (part.filled > 0 && blocksInMemory >= MAX_BLOCKS_IN_MEMORY) {
            part.spilled.add(spill(part.block));
        } else {
            if (part.filled > 0) {
                part.full.add(part.block);
                blocksInMemory++;
            }
            part.block = new long[BLOCK_ENTRIES * width];
        }
        part.filled = 0;
    }

    private long spill(long[] block) {
        try {
            if (file == null) {
                file = TemporaryFiles.open();
            }
            long start = file.size();
            ByteBuffer bytes = ByteBuffer.allocate(block.length * Long.BYTES).order(ByteOrder.nativeOrder());
            bytes.asLongBuffer().put(block);
            TemporaryFiles.writeFully(file, bytes, start);
            return start;
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    /** May be called from several threads, once all entries are in. */
    void forEach(int partIndex, Visitor visitor) {
        Part part = parts[partIndex];
        part.full.forEach(block -> visit(block, block.length, visitor));
        long[] block = new long[part.spilled.isEmpty() ? 0 : part.block.length];
        ByteBuffer bytes = ByteBuffer.allocate(block.length * Long.BYTES).order(ByteOrder.nativeOrder());
        for (long start : part.spilled) {
            try {
                TemporaryFiles.readFully(requireNonNull(file), bytes.clear(), start);
            } catch (IOException e) {
                throw TemporaryFiles.failure(e);
            }
            bytes.flip().asLongBuffer().get(block);
            visit(block, block.length, visitor);
        }
        visit(part.block, part.filled, visitor);
    }

    private void visit(long[] block, int length, Visitor visitor) {
        for (int offset = 0; offset < length; offset += width) {
            visitor.visit(block, offset);
        }
    }

    @Override
    public void close() {
        TemporaryFiles.close(file);
    }
}
