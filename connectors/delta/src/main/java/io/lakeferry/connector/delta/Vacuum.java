package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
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
        table.folder()
                .deleteBelow((name, written) -> written.isBefore(cutoff)
                        && !retained.contains(name)
                        && (DataFileName.parse(name)
                                        .filter(file -> file.baseToken() < token)
                                        .isPresent()
                                || DeletionVectors.tokenIn(name)
                                        .filter(writer -> writer <= token)
                                        .isPresent()));
        table.log().checkpoints().removeExpiredEntries(snapshot);
        thinOutCheckpoints(table.folder());
    }

    /** A checkpoint of another writer may have forgotten the files that these removed. */
    private static Set<String> namedInRecentEntries(Folder folder, Duration retention) throws IOException {
        Set<String> names = new HashSet<>();
        for (String name : folder.list(DeltaLog.FOLDER)) {
            String entry = DeltaLog.FOLDER + "/" + name;
            if (name.endsWith(".json") && !name.startsWith(".") && !folder.isOlderThan(entry, retention)) {
                try (Stream<String> lines = Files.lines(folder.path(entry))) {
                    lines.flatMap(DataFileName::allIn).forEach(names::add);
                }
            }
        }
        return names;
    }

    /** Each repeats a week of removed files. An old version is still read, from an earlier checkpoint and the entries after it. */
    private static void thinOutCheckpoints(Folder folder) throws IOException {
        List<String> names = folder.list(DeltaLog.FOLDER).stream()
                .filter(CHECKPOINT.asMatchPredicate())
                .toList();
        Set<Long> covered = new HashSet<>();
        // The last one that has passed its life may be what a reader of the latest versions started from.
        for (int index = 0;
                index + 1 < names.size()
                        && folder.isOlderThan(DeltaLog.FOLDER + "/" + names.get(index + 1), CHECKPOINT_LIFE);
                index++) {
            long version = Long.parseLong(
                    names.get(index).substring(0, names.get(index).indexOf('.')));
            if (!covered.add(version / VERSIONS_PER_KEPT_CHECKPOINT)) {
                folder.delete(DeltaLog.FOLDER + "/" + names.get(index));
            }
        }
    }
}
