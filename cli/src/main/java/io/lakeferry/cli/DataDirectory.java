package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private folder for one run's broker or spooled rows. It goes when the run ends or, after a kill, when the next run starts. */
final class DataDirectory {
    private static final String PREFIX = "lakeferry-run-";
    private static final String LOCK = "owner.lock";

    /** The lock lasts as long as the process, provided that the channel stays reachable. */
    private record Own(Path path, FileChannel lock) {}

    private static volatile @Nullable Own own;

    private DataDirectory() {}

    static Path create(Path parent) {
        try {
            Files.createDirectories(parent);
            removeAbandoned(parent);
            Path path = Files.createTempDirectory(parent, PREFIX).toAbsolutePath();
            // Locked before it gets its name, so that no other run takes it for abandoned.
            Path unnamed = path.resolve("starting");
            FileChannel lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            lock.lock();
            Files.move(unnamed, path.resolve(LOCK));
            own = new Own(path, lock);
            // The process ends without the clean-up of these libraries.
            System.setProperty("ZstdTempFolder", path.toString());
            System.setProperty("org.xerial.snappy.tempdir", path.toString());
            return path;
        } catch (IOException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot use " + parent + " for temporary files: " + FileErrors.reason(e),
                    "Name a writable folder with --data-dir.");
        }
    }

    private static void removeAbandoned(Path parent) throws IOException {
        try (DirectoryStream<Path> candidates = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path candidate : candidates) {
                try (FileChannel lock = FileChannel.open(
                        candidate.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                    boolean ours = Files.getOwner(candidate, LinkOption.NOFOLLOW_LINKS)
                            .getName()
                            .equals(System.getProperty("user.name"));
                    if (ours && lock.tryLock() != null) {
                        remove(candidate);
                    }
                } catch (IOException ignored) {
                    // It belongs to another user, or another run is removing it.
                }
            }
        }
    }

    /** Returns false if this process has none. */
    static boolean removeOwn() {
        Own current = own;
        if (current != null) {
            // The broker is still running, and notices.
            EmbeddedKafka.onFatalError(LockSupport::park);
            remove(current.path());
        }
        return current != null;
    }

    /** The lock file goes last, so that the next run finishes whatever is left. */
    private static void remove(Path directory) {
        Path lock = directory.resolve(LOCK);
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                if (!path.equals(lock) && !path.equals(directory)) {
                    Files.deleteIfExists(path);
                }
            }
            Files.deleteIfExists(lock);
            Files.deleteIfExists(directory);
        } catch (IOException | UncheckedIOException ignored) {
            // The lock file is still there.
        }
    }
}
