package io.lakeferry.batches;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.ZstdCompressCtx;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Compresses one page after another with a single zstd context. It works in direct buffers, because compressing from
 * the heap would hold up the garbage collector.
 */
final class PageCompressor implements AutoCloseable {
    record Compressed(
            @SuppressWarnings("ArrayRecordComponent") byte[] bytes, int rawSize) {}

    private record Buffers(ByteBuffer input, ByteBuffer output) {}

    private static final int LEVEL = 1;
    private static final int BUFFER_BYTES = 1 << 20;
    /** Direct memory is freed only by a collection, so each writer hands its buffers on to the next. */
    private static final Queue<Buffers> SPARE_BUFFERS = new ConcurrentLinkedQueue<>();

    private final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(LEVEL);
    private final Buffers buffers = Objects.requireNonNullElseGet(
            SPARE_BUFFERS.poll(),
            () -> new Buffers(ByteBuffer.allocateDirect(BUFFER_BYTES), ByteBuffer.allocateDirect(2 * BUFFER_BYTES)));
    private byte[] compressed = new byte[0];
    private int compressedSize;
    private int rawSize;

    void write(byte[] bytes, int length) {
        ByteBuffer input = buffers.input();
        rawSize = Math.addExact(rawSize, length);
        int offset = 0;
        while (offset < length) {
            if (!input.hasRemaining()) {
                compress(EndDirective.CONTINUE);
            }
            int piece = Math.min(length - offset, input.remaining());
            input.put(bytes, offset, piece);
            offset += piece;
        }
    }

    Compressed finish() {
        compress(EndDirective.END);
        Compressed page = new Compressed(
                compressed.length == compressedSize ? compressed : Arrays.copyOf(compressed, compressedSize), rawSize);
        compressed = new byte[0];
        compressedSize = 0;
        rawSize = 0;
        return page;
    }

    private void compress(EndDirective directive) {
        ByteBuffer input = buffers.input().flip();
        ByteBuffer output = buffers.output();
        boolean done;
        do {
            boolean flushed = context.compressDirectByteBufferStream(output.clear(), input, directive);
            int produced = output.flip().remaining();
            if (compressedSize + produced > compressed.length) {
                compressed = Arrays.copyOf(compressed, Math.max(compressedSize + produced, compressedSize * 3 / 2));
            }
            output.get(compressed, compressedSize, produced);
            compressedSize += produced;
            done = directive == EndDirective.END ? flushed : !input.hasRemaining();
        } while (!done);
        input.clear();
    }

    @Override
    public void close() {
        context.close();
        buffers.input().clear();
        SPARE_BUFFERS.add(buffers);
    }
}
