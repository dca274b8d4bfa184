package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.lakeferry.core.job.Job;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers what the logs of tables said, for as long as the disk shows that they have not moved on. */
final class LatestVersions {
    record Latest(Snapshot snapshot, long token) {}

    private record Stamp(@Nullable Object identity, FileTime written, long bytes) {}

    private record Known(Latest latest, Optional<Stamp> entry, Optional<Stamp> checkpoint) {}

    private static final String LAST_CHECKPOINT = DeltaLog.FOLDER + "/_last_checkpoint";
    private static final Map<Path, SoftReference<Known>> KNOWN = new ConcurrentHashMap<>();

    private LatestVersions() {}

    static Optional<Latest> of(Folder folder, DeltaLog log) throws IOException {
        // A new checkpoint lets the entries go that a remembered snapshot would still read.
        Optional<Stamp> checkpoint = stamp(folder, LAST_CHECKPOINT);
        SoftReference<Known> reference = KNOWN.get(folder.path(""));
        Known known = reference == null ? null : reference.get();
        if (known != null && known.checkpoint().equals(checkpoint)) {
            long version = known.latest().snapshot().getVersion();
            if (!folder.exists(DeltaLog.entryName(version + 1))
                    && known.entry().isPresent()
                    && known.entry().equals(stamp(folder, DeltaLog.entryName(version)))) {
                return Optional.of(known.latest());
            }
        }
        forget(folder);
        Optional<Latest> latest = (folder.exists(DeltaLog.FOLDER) ? log.latest() : Optional.<Snapshot>empty())
                .map(snapshot -> new Latest(snapshot, log.token(snapshot)));
        if (latest.isPresent()) {
            if (KNOWN.size() > Job.MAX_TABLES) {
                KNOWN.clear();
            }
            KNOWN.put(
                    folder.path(""),
                    new SoftReference<>(new Known(
                            latest.get(),
                            stamp(
                                    folder,
                                    DeltaLog.entryName(latest.get().snapshot().getVersion())),
                            checkpoint)));
        }
        return latest;
    }

    /** A network disk may deny for a while that a name exists; what is deleted or retried must not depend on that. */
    static void forget(Folder folder) {
        KNOWN.remove(folder.path(""));
    }

    private static Optional<Stamp> stamp(Folder folder, String name) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(folder.path(name), BasicFileAttributes.class);
            return Optional.of(new Stamp(file.fileKey(), file.lastModifiedTime(), file.size()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
