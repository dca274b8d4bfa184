package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Deletes what no version within the table's retention periods needs. Data files of other writers are left alone. */
final class Vacuum {
    private static final Pattern CHECKPOINT = Pattern.compile("(\\d{20})\\.checkpoint\\.parquet");
    private static final Duration CHECKPOINT_LIFE = Duration.ofDays(1);
    private static final int VERSIONS_PER_KEPT_CHECKPOINT = 200;

    private Vacuum() {}

    /** @param token of a load that has committed; what later loads have written stays, however short the period */
    static void run(CurrentTable table, long token) throws IOException {
        Snapshot snapshot = table.snapshot().orElseThrow();
        Set<String> retained = new HashSet<>(table.log().checkpoints().retainedNames(snapshot));
        retained.addAll(namedInRecentEntries(table.folder(), Checkpoints.fileRetention(snapshot)));
        Instant cutoff = Instant.now().minus(Checkpoints.fileRetention(snapshot));
        Leftovers.deleteBelow(
                table.folder(),
                entry -> entry.modified().isBefore(cutoff)
                        && !retained.contains(entry.name())
                        && (DataFileName.parse(entry.name())
                                        .filter(file -> file.baseToken() < token)
                                        .isPresent()
                                || DeletionVectors.tokenIn(entry.name())
                                        .filter(writer -> writer <= token)
                                        .isPresent()));
        table.log().checkpoints().removeExpiredEntries(snapshot);
        thinOutCheckpoints(table.folder());
    }

    /** A checkpoint of another writer may have forgotten the files that these removed. */
    private static Set<String> namedInRecentEntries(Folder folder, Duration retention) throws IOException {
        Set<String> names = new HashSet<>();
        for (Entry entry : folder.list(DeltaLog.FOLDER)) {
            String name = entry.name();
            if (name.endsWith(".json") && !name.startsWith(".") && !entry.isOlderThan(retention)) {
                try (Stream<String> lines = folder.lines(DeltaLog.FOLDER + "/" + name)) {
                    lines.flatMap(DataFileName::allIn).forEach(names::add);
                }
            }
        }
        return names;
    }

    /** Each repeats a week of removed files. An old version is still read, from an earlier checkpoint and the entries after it. */
    private static void thinOutCheckpoints(Folder folder) throws IOException {
        List<Entry> checkpoints = folder.list(DeltaLog.FOLDER).stream()
                .filter(entry -> CHECKPOINT.matcher(entry.name()).matches())
                .toList();
        Set<Long> covered = new HashSet<>();
        // The last one that has passed its life may be what a reader of the latest versions started from.
        for (int index = 0;
                index + 1 < checkpoints.size() && checkpoints.get(index + 1).isOlderThan(CHECKPOINT_LIFE);
                index++) {
            String name = checkpoints.get(index).name();
            long version = Long.parseLong(name.substring(0, name.indexOf('.')));
            if (!covered.add(version / VERSIONS_PER_KEPT_CHECKPOINT)) {
                folder.delete(DeltaLog.FOLDER + "/" + name);
            }
        }
    }
}
