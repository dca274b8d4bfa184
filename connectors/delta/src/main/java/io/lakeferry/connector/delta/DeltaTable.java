package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.delta.kernel.Snapshot;
import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.StoreUrl;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One version of a Delta table, for reading. */
public final class DeltaTable {
    /** @param deleted the rows that a deletion vector hides */
    public record File(String name, long bytes, DataFile data, Supplier<RoaringBitmap> deleted) {
        public RoaringBitmap rows() throws IOException {
            return RoaringBitmap.andNot(
                    RoaringBitmap.bitmapOfRange(0, ParquetFooter.read(data).rows()), deleted.get());
        }
    }

    private record Line(@Nullable FileAction add, @Nullable FileAction remove) {}

    private record FileAction(
            String path,
            long size,
            boolean dataChange,
            @Nullable Map<String, @Nullable String> partitionValues,
            @Nullable Object deletionVector) {}

    private final Folder folder;
    private final DeltaLog log;
    private final Snapshot snapshot;
    private final TableDefinition definition;

    private DeltaTable(Folder folder, DeltaLog log, Snapshot snapshot) {
        this.folder = folder;
        this.log = log;
        this.snapshot = snapshot;
        this.definition = TableDefinition.of(snapshot);
    }

    public static boolean isIn(Folder folder) throws IOException {
        return folder.isFolder(DeltaLog.FOLDER);
    }

    /** @param version null for the latest */
    public static Optional<DeltaTable> read(Folder folder, @Nullable Long version) throws IOException {
        DeltaLog log = new DeltaLog(folder);
        return isIn(folder)
                ? fromKernel(
                        folder,
                        () -> (version == null ? log.latest() : Optional.of(log.at(version)))
                                .map(snapshot -> new DeltaTable(folder, log, snapshot)))
                : Optional.empty();
    }

    /** Leaves the failures of the store to the caller, who knows whose they are. */
    private static <T> T fromKernel(Folder folder, DeltaDestination.Action<T> action) throws IOException {
        try {
            return action.run();
        } catch (RuntimeException e) {
            Optional<IOException> failure = DeltaDestination.storeFailure(e);
            if (failure.isPresent()) {
                throw failure.get();
            }
            throw e instanceof LakeferryException
                    ? e
                    : DeltaDestination.unusable(
                            folder, e, "Have the engine that wrote it restore or rewrite the table.");
        }
    }

    /** The folder of a table below the url's. */
    public static String pathOf(TableName table) {
        return table.parts().stream().map(DeltaDestination::folderName).collect(joining("/"));
    }

    public String id() {
        return DeltaLog.tableId(snapshot);
    }

    public long version() {
        return snapshot.getVersion();
    }

    public List<Column> columns() {
        return definition.columns();
    }

    /** The token of Lakeferry's last commit. */
    public long token() throws IOException {
        return fromKernel(folder, () -> log.token(snapshot));
    }

    /** In the order of their names. */
    public List<File> files() throws IOException {
        return fromKernel(folder, () -> log.files(snapshot)).stream()
                .sorted(Comparator.comparing(LiveFile::name))
                .map(live -> new File(
                        live.name(),
                        live.status().getSize(),
                        data(live.name(), live.partitionValues()),
                        () -> log.deletedRows(live)))
                .toList();
    }

    private DataFile data(String name, Map<String, @Nullable String> partition) {
        return new StoredFile(folder, name)
                .data(PartitionValues.parse(definition.partitionColumns(), partition), definition.mapsColumnsById());
    }

    /** The files that brought new rows after a version. Empty if rows were also changed or deleted, or the log no longer tells. */
    public Optional<List<File>> addedAfter(long base) throws IOException {
        List<File> added = new ArrayList<>();
        for (long version = base + 1; version <= version(); version++) {
            try (Stream<String> entry = folder.lines(DeltaLog.entryName(version))) {
                for (Line line : fromKernel(
                        folder,
                        () -> entry.filter(text -> !text.isBlank())
                                .map(text -> Json.parse(text, Line.class))
                                .toList())) {
                    FileAction action = line.add() == null ? line.remove() : line.add();
                    if (action == null || !action.dataChange()) {
                        continue;
                    }
                    if (line.add() == null || action.deletionVector() != null) {
                        return Optional.empty();
                    }
                    String name = FolderFileIo.name(StoreUrl.unescape(action.path()));
                    added.add(new File(
                            name,
                            action.size(),
                            data(name, requireNonNullElse(action.partitionValues(), Map.of())),
                            RoaringBitmap::new));
                }
            } catch (NoSuchFileException cleanedUp) {
                return Optional.empty();
            }
        }
        return base <= version() ? Optional.of(added) : Optional.empty();
    }
}
