package io.lakeferry.batches.spill;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Numbers and byte strings, written at the end and read from anywhere. All but the last few kilobytes are in a file. */
public final class Tape implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 15;

    private ByteBuffer tail = ByteBuffer.allocate(1 << 8);
    private long fileBytes;
    private @Nullable FileChannel file;

    public long size() {
        return fileBytes + tail.position();
    }

    /** Seven bits to a byte, so small numbers are short. */
    public void writeNumber(long number) {
        reserve(Long.BYTES + 2);
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            tail.put((byte) (rest | 0x80));
        }
        tail.put((byte) rest);
    }

    public void write(byte[] bytes) {
        for (int done = 0; done < bytes.length; ) {
            int piece = Math.min(bytes.length - done, BUFFER_BYTES);
            reserve(piece);
            tail.put(bytes, done, piece);
            done += piece;
        }
    }

    private void reserve(int bytes) {
        if (tail.remaining() >= bytes) {
            return;
        }
        if (tail.position() + bytes > BUFFER_BYTES) {
            flush();
        }
        if (tail.remaining() < bytes) {
            tail = ByteBuffer.allocate(Math.min(BUFFER_BYTES, 2 * (tail.position() + bytes)))
                    .put(tail.flip());
        }
    }

    private void flush() {
        try {
            if (file == null) {
                file = TemporaryFiles.open();
            }
            TemporaryFiles.writeFully(file, tail.flip(), fileBytes);
            fileBytes += tail.limit();
            tail.clear();
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    /** Forgets what was written after it had that size. */
    public void cutTo(long size) {
        fileBytes = Math.min(fileBytes, size);
        tail.position((int) (size - fileBytes));
    }

    @Override
    public void close() {
        TemporaryFiles.close(file);
    }

    /** For use once all is written. Each thread needs its own. */
    public final class Reader {
        private final byte[] window;
        private long windowStart;
        private int filled;
        private int next;

        /** @param ahead how many bytes to fetch at a time */
        public Reader(int ahead) {
            this.window = new byte[(int) Math.min(ahead, size() + 1)];
        }

        public long position() {
            return windowStart + next;
        }

        public boolean hasMore() {
            return position() < size();
        }

        public void seek(long position) {
            if (position < windowStart || position > windowStart + filled) {
                windowStart = position;
                filled = 0;
            }
            next = (int) (position - windowStart);
        }

        public long readNumber() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                if (next == filled) {
                    fill();
                }
                byte part = window[next++];
                number |= (part & 0x7FL) << shift;
                if (part >= 0) {
                    return number;
                }
            }
        }

        public byte[] read(int length) {
            byte[] bytes = new byte[length];
            for (int done = 0; done < length; ) {
                if (next == filled) {
                    fill();
                }
                int piece = Math.min(length - done, filled - next);
                System.arraycopy(window, next, bytes, done, piece);
                next += piece;
                done += piece;
            }
            return bytes;
        }

        private void fill() {
            windowStart = position();
            next = 0;
            if (windowStart >= size()) {
                throw new IllegalStateException("the tape has ended");
            }
            filled = (int) Math.min(window.length, (windowStart < fileBytes ? fileBytes : size()) - windowStart);
            try {
                if (windowStart < fileBytes) {
                    TemporaryFiles.readFully(requireNonNull(file), ByteBuffer.wrap(window, 0, filled), windowStart);
                } else {
                    tail.get((int) (windowStart - fileBytes), window, 0, filled);
                }
            } catch (IOException e) {
                throw TemporaryFiles.failure(e);
            }
        }
    }
}
