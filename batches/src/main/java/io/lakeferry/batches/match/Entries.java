package io.lakeferry.batches.match;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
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
                // Where the system allows, the name goes at once, and so not even a kill leaves the file behind.
                file = FileChannel.open(
                        Files.createTempFile("lakeferry-", ".hashes"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            long start = file.position();
            ByteBuffer bytes = ByteBuffer.allocate(block.length * Long.BYTES).order(ByteOrder.nativeOrder());
            bytes.asLongBuffer().put(block);
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
            return start;
        } catch (IOException e) {
            throw failure(e);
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
                for (bytes.clear(); bytes.hasRemaining(); ) {
                    if (requireNonNull(file).read(bytes, start + bytes.position()) < 0) {
                        throw new EOFException("the file is cut short");
                    }
                }
            } catch (IOException e) {
                throw failure(e);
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

    private static LakeferryException failure(IOException cause) {
        return ErrorCode.DESTINATION_FAILED.exception(
                "cannot use the temporary folder " + System.getProperty("java.io.tmpdir") + ": "
                        + FileErrors.reason(cause),
                "Free 50 bytes there for each row of the batch, or name another with -Djava.io.tmpdir in JAVA_OPTS.");
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
