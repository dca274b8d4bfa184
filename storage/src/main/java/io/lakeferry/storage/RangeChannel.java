package io.lakeferry.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a remote file in blocks, and keeps the latest. No connection stays open while a reader is held back. */
final class RangeChannel implements SeekableByteChannel {
    interface Ranges {
        void read(long offset, byte[] target) throws IOException;
    }

    private static final int SEQUENTIAL_BLOCK_BYTES = 4 << 20;
    private static final int RANDOM_BLOCK_BYTES = 512 << 10;

    /** Parquet is read a page of each column at a time. This holds a whole row group of ours. */
    private static final int RANDOM_BLOCKS = 72;

    private final Ranges ranges;
    private final long size;
    private final int blockBytes;
    private final int maxBlocks;
    private final Map<Long, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
    private long position;
    private boolean open = true;

    RangeChannel(Ranges ranges, long size, Store.Access access) {
        this.ranges = ranges;
        this.size = size;
        this.blockBytes = access == Store.Access.RANDOM ? RANDOM_BLOCK_BYTES : SEQUENTIAL_BLOCK_BYTES;
        this.maxBlocks = access == Store.Access.RANDOM ? RANDOM_BLOCKS : 1;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (position >= size) {
            return -1;
        }
        int offset = (int) (position % blockBytes);
        byte[] block = block(position - offset);
        int count = Math.min(target.remaining(), block.length - offset);
        target.put(block, offset, count);
        position += count;
        return count;
    }

    private byte[] block(long start) throws IOException {
        byte[] block = blocks.get(start);
        if (block == null) {
            if (blocks.size() == maxBlocks) {
                blocks.remove(blocks.keySet().iterator().next());
            }
            block = new byte[(int) Math.min(blockBytes, size - start)];
            ranges.read(start, block);
            blocks.put(start, block);
        }
        return block;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer source) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long newSize) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        blocks.clear();
    }
}
