package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.lakeferry.core.job.Job;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers what the logs of tables said, for as long as the store shows that they have not moved on. */
final class LatestVersions {
    record Latest(Snapshot snapshot, long token) {}

    private record Known(Latest latest, Optional<Entry> entry, Optional<Entry> checkpoint) {}

    private static final String LAST_CHECKPOINT = DeltaLog.FOLDER + "/_last_checkpoint";
    private static final Map<String, SoftReference<Known>> KNOWN = new ConcurrentHashMap<>();

    private LatestVersions() {}

    static Optional<Latest> of(Folder folder, DeltaLog log) throws IOException {
        // A new checkpoint lets the entries go that a remembered snapshot would still read.
        Optional<Entry> checkpoint = folder.find(LAST_CHECKPOINT);
        SoftReference<Known> reference = KNOWN.get(folder.toString());
        Known known = reference == null ? null : reference.get();
        if (known != null && known.checkpoint().equals(checkpoint)) {
            long version = known.latest().snapshot().getVersion();
            if (folder.find(DeltaLog.entryName(version + 1)).isEmpty()
                    && known.entry().isPresent()
                    && known.entry().equals(folder.find(DeltaLog.entryName(version)))) {
                return Optional.of(known.latest());
            }
        }
        forget(folder);
        Optional<Latest> latest = (folder.isFolder(DeltaLog.FOLDER) ? log.latest() : Optional.<Snapshot>empty())
                .map(snapshot -> new Latest(snapshot, log.token(snapshot)));
        if (latest.isPresent()) {
            if (KNOWN.size() > Job.MAX_TABLES) {
                KNOWN.clear();
            }
            KNOWN.put(
                    folder.toString(),
                    new SoftReference<>(new Known(
                            latest.get(),
                            folder.find(
                                    DeltaLog.entryName(latest.get().snapshot().getVersion())),
                            checkpoint)));
        }
        return latest;
    }

    /** A network disk may deny for a while that a name exists; what is deleted or retried must not depend on that. */
    static void forget(Folder folder) {
        KNOWN.remove(folder.toString());
    }
}
