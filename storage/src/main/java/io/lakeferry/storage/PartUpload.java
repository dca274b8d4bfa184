package io.lakeferry.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Holds one part of a file. A file that fits one part takes one request. */
final class PartUpload extends Upload {
    private static final int PART_BYTES = 8 << 20;

    /** S3 takes 10,000 parts, so they double after each thousand, up to 128 MB. */
    private static final int PARTS_PER_SIZE = 1000;

    private static final int MAX_DOUBLINGS = 4;

    private final ObjectStore store;
    private final String path;
    private final boolean ifAbsent;
    private ByteBuffer pending = ByteBuffer.allocate(0);
    private ObjectStore.@Nullable Parts parts;
    private int sent;

    PartUpload(ObjectStore store, String path, boolean ifAbsent) {
        this.store = store;
        this.path = path;
        this.ifAbsent = ifAbsent;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (!pending.hasRemaining()) {
                makeRoom(length - done);
            }
            int piece = Math.min(length - done, pending.remaining());
            pending.put(bytes, offset + done, piece);
            done += piece;
        }
    }

    private void makeRoom(int wanted) throws IOException {
        int partBytes = PART_BYTES << Math.min(MAX_DOUBLINGS, sent / PARTS_PER_SIZE);
        if (pending.capacity() < partBytes) {
            pending = ByteBuffer.allocate((int) Math.min(partBytes, 2L * pending.capacity() + wanted))
                    .put(pending.flip());
            return;
        }
        if (parts == null) {
            parts = store.beginParts(path);
        }
        parts.add(++sent, pending.flip());
        pending.clear();
    }

    @Override
    public void complete() throws IOException {
        if (parts == null) {
            store.put(path, pending.flip(), ifAbsent);
            return;
        }
        parts.add(++sent, pending.flip());
        parts.join(ifAbsent);
        parts = null;
    }

    @Override
    public void close() throws IOException {
        ObjectStore.Parts unjoined = parts;
        parts = null;
        if (unjoined != null) {
            unjoined.discard();
        }
    }
}
