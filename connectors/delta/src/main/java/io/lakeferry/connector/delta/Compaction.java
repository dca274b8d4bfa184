package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Joins small files, in an entry of its own that changes no data. Only files of about the same number of rows are joined,
 * so a row is rewritten a few times in all, and not once for each run.
 */
final class Compaction {
    private static final long SMALL_FILE_BYTES = 8L << 20;
    private static final int FILES_TO_JOIN = 16;
    /** A file that deletion vectors mostly hide is rewritten, once that is worth it. */
    private static final long MIN_HIDDEN_ROWS = 10_000;

    /** @param digits the length of the number of rows */
    private record Tier(Map<String, @Nullable String> partition, int digits) {
        static Tier of(Map<String, @Nullable String> partition, long rows) {
            return new Tier(partition, Long.toString(rows).length());
        }
    }

    private final CurrentTable table;
    private final Load load;

    Compaction(CurrentTable table, Load load) {
        this.table = table;
        this.load = load;
    }

    /** Spares most commits from reading the table again. */
    static boolean mayBeDue(Folder folder, List<LiveFile> before, FileActions actions) {
        Map<Tier, Long> smallFiles = Stream.concat(
                        before.stream()
                                .filter(file -> file.status().getSize() < SMALL_FILE_BYTES)
                                .map(file ->
                                        Tier.of(file.partitionValues(), file.storedRows(folder) - file.deletedRows())),
                        actions.added().stream()
                                .filter(file -> file.bytes() < SMALL_FILE_BYTES)
                                .map(file -> Tier.of(file.partitionValues(), file.rows())))
                .collect(groupingBy(tier -> tier, counting()));
        return smallFiles.values().stream().anyMatch(count -> count >= FILES_TO_JOIN)
                || actions.masked().stream()
                        .anyMatch(masked -> isMostlyHidden(
                                masked.vector().rows(),
                                requireNonNull(FileStatistics.parse(masked.statistics())
                                        .numRecords())));
    }

    private static boolean isMostlyHidden(long hidden, long stored) {
        return hidden >= MIN_HIDDEN_ROWS && hidden > stored / 2;
    }

    void run() throws IOException {
        TableDefinition definition = table.definition();
        // A later load may be cleaning up by now, and would know nothing of these files.
        if (table.token() != load.token() || !definition.allowsCompaction()) {
            return;
        }
        LiveRows live = new LiveRows(table, definition);
        List<List<DataFile>> groups = groups(live);
        if (groups.isEmpty()) {
            return;
        }
        NewFiles files = new NewFiles(table.folder(), load);
        FileActions actions;
        try {
            actions = join(groups, live, files);
        } catch (RuntimeException e) {
            files.deleteAll();
            throw e;
        }
        try {
            table.log()
                    .checkpoints()
                    .write(table.log()
                            .commit(
                                    table.snapshot(),
                                    DeltaLog.tableId(table.snapshot().orElseThrow()),
                                    definition,
                                    null,
                                    actions));
        } catch (RuntimeException e) {
            if (!DeltaLog.lostRace(e)) {
                throw e;
            }
            files.deleteAll();
        }
    }

    private List<List<DataFile>> groups(LiveRows live) {
        List<List<DataFile>> groups = new ArrayList<>();
        Map<Tier, List<DataFile>> tiers = new HashMap<>();
        live.files().forEach((file, entry) -> {
            long stored = entry.storedRows(table.folder());
            if (isMostlyHidden(entry.deletedRows(), stored)) {
                groups.add(List.of(file));
            } else if (entry.status().getSize() < SMALL_FILE_BYTES) {
                tiers.computeIfAbsent(
                                Tier.of(entry.partitionValues(), stored - entry.deletedRows()),
                                absent -> new ArrayList<>())
                        .add(file);
            }
        });
        tiers.values().stream().filter(tier -> tier.size() >= FILES_TO_JOIN).forEach(groups::add);
        return groups;
    }

    private FileActions join(List<List<DataFile>> groups, LiveRows live, NewFiles files) {
        boolean rewritten =
                load.settings().write().isKeyed() && !table.definition().writesDeletionVectors();
        RowCopier copier = new RowCopier(
                files, table.definition(), rewritten ? CurrentTable.REWRITTEN_FILE_BYTES : CurrentTable.FILE_BYTES);
        AtomicLong rows = new AtomicLong();
        Parallel.forEach(groups, group -> {
            Map<DataFile, RoaringBitmap> all = new LinkedHashMap<>();
            group.forEach(file -> all.put(file, live.rows(file)));
            rows.addAndGet(new RowSet(all).size());
            copier.copy(new RowSet(all), Map.of(), live.entry(group.get(0)).partitionValues());
        });
        FileActions actions = new FileActions(
                groups.stream().flatMap(List::stream).map(live::entry).toList(), List.of(), files.added());
        StagedSplit.requireSameRows(rows.get(), actions.addedRows());
        return actions;
    }
}
