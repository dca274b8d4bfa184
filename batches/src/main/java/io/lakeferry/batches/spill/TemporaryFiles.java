package io.lakeferry.batches.spill;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Files for what does not fit in memory. */
public final class TemporaryFiles {
    private TemporaryFiles() {}

    /** Where the system allows, the name goes at once, and so not even a kill leaves the file behind. */
    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("lakeferry-", ".spill"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public static LakeferryException failure(IOException cause) {
        return ErrorCode.LIMIT_EXCEEDED.exception(
                "cannot use the temporary folder " + System.getProperty("java.io.tmpdir") + ": "
                        + FileErrors.reason(cause),
                "Free some space there, or name another with -Djava.io.tmpdir in JAVA_OPTS.");
    }

    public static void writeFully(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (long next = position; bytes.hasRemaining(); ) {
            next += file.write(bytes, next);
        }
    }

    public static void readFully(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (int start = bytes.position(); bytes.hasRemaining(); ) {
            if (file.read(bytes, position + bytes.position() - start) < 0) {
                throw new EOFException("the file is cut short");
            }
        }
    }

    /** Frees the space at once, even where a part of the file is still mapped. */
    public static void close(@Nullable FileChannel file) {
        try (file) {
            if (file != null && file.isOpen()) {
                file.truncate(0);
            }
        } catch (IOException ignored) {
            // The space is then freed with the last use of the file.
        }
    }
}
