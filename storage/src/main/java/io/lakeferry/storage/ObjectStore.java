package io.lakeferry.storage;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What stores behind HTTP share: files are read in ranges, and written in one request or in parts. */
public abstract class ObjectStore implements Store {
    protected static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    protected static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

    /** For one request. A task that fails after these is tried again as a whole. */
    protected static final int ATTEMPTS = 4;

    /** The parts of one large file, which stay out of sight until they are joined. */
    public interface Parts {
        /** @param number counted from 1 */
        void add(int number, ByteBuffer content) throws IOException;

        void join(boolean ifAbsent) throws IOException;

        void discard() throws IOException;
    }

    /** Fills the array from that version of the file. */
    protected abstract void read(String path, String version, long offset, byte[] target) throws IOException;

    /** Writes a whole file in one request. */
    protected abstract void put(String path, ByteBuffer content, boolean ifAbsent) throws IOException;

    protected abstract Parts beginParts(String path) throws IOException;

    @Override
    public final SeekableByteChannel open(String path, Entry found, Access access) {
        return new RangeChannel((offset, target) -> read(path, found.version(), offset, target), found.size(), access);
    }

    @Override
    public final Upload upload(String path, Mode mode, String scratch) {
        return new PartUpload(this, path, mode == Mode.IF_ABSENT);
    }

    /** Some stores that speak these protocols ignore a condition that they do not know. */
    @Override
    public final void probe() throws IOException {
        String path = ".lakeferry-" + UUID.randomUUID() + ".probe";
        put(path, ByteBuffer.allocate(1), false);
        try {
            put(path, ByteBuffer.allocate(1), true);
        } catch (FileAlreadyExistsException asItShould) {
            return;
        } finally {
            delete(path);
        }
        throw new FileSystemException(path, null, "the store ignores If-None-Match, which safe commits need");
    }

    /** Lets the store check what it receives. */
    protected static String md5(ByteBuffer content) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            digest.update(content.duplicate());
            return Base64.getEncoder().encodeToString(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    protected static boolean isTransient(int status) {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }

    /** Only the status and its code are repeated: a store's own message may quote a signature. */
    protected static IOException failure(String path, int status, @Nullable String code) {
        String answer = status + (code == null || code.isEmpty() ? "" : " " + code);
        if (isTransient(status)) {
            return new StoreUnreachableException("the store answered " + answer);
        }
        return new FileSystemException(
                path,
                null,
                (status == 401 || status == 403 ? "the store denied access: " : "the store answered ") + answer);
    }

    /** For a request that got no answer. */
    protected static StoreUnreachableException unreachable(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return new StoreUnreachableException(
                cause instanceof UnknownHostException
                        ? "its host is not known"
                        : String.valueOf(cause.getMessage()).replaceFirst("(?s)\\?.*", ""));
    }
}
