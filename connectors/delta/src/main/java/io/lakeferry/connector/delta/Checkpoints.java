package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toSet;

import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.checkpoints.CheckpointMetaData;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.MetadataCleanup;
import io.delta.kernel.internal.util.FileNames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes checkpoints, and tells what they must hold. Kernel's own forget the removed files of the checkpoint before, and a
 * vacuum would then delete files that versions within the retention period still need.
 */
final class Checkpoints {
    private static final Path LOG = new Path(FolderFileIo.ROOT, DeltaLog.FOLDER);

    /** A data file with one deletion vector, or none. */
    private record FileVersion(String path, Optional<DeletionVectorDescriptor> vector) {
        static FileVersion of(Row action) {
            return new FileVersion(
                    action.getString(action.getSchema().indexOf("path")),
                    struct(action, "deletionVector").map(DeletionVectorDescriptor::fromRow));
        }
    }

    private final Engine engine;

    Checkpoints(Engine engine) {
        this.engine = engine;
    }

    /** How long a removed file stays for readers of older versions. */
    static Duration fileRetention(Snapshot snapshot) {
        return Duration.ofMillis(TableConfig.TOMBSTONE_RETENTION.fromMetadata(snapshot.getMetadata()));
    }

    /** @param due the version to write one for, if any */
    void write(Optional<Long> due) throws IOException {
        if (due.isEmpty()) {
            return;
        }
        long version = due.get();
        List<FilteredColumnarBatch> actions = actions(
                TableManager.loadSnapshot(FolderFileIo.ROOT).atVersion(version).build(engine));
        engine.getParquetHandler()
                .writeParquetFileAtomically(
                        FileNames.checkpointFileSingular(LOG, version).toString(), DeltaLog.iterate(actions));
        new Checkpointer(LOG)
                .writeLastCheckpointFile(
                        engine, new CheckpointMetaData(version, rows(actions).count(), Optional.empty()));
    }

    private List<FilteredColumnarBatch> actions(Snapshot snapshot) {
        SnapshotImpl internal = (SnapshotImpl) snapshot;
        List<FilteredColumnarBatch> actions =
                new ArrayList<>(internal.getCreateCheckpointIterator(engine).toInMemoryList());
        Set<FileVersion> listed = files(actions).collect(toSet());
        long cutoff = System.currentTimeMillis() - fileRetention(snapshot).toMillis();
        new ActionsIterator(
                        engine,
                        internal.getLogSegment().getCheckpoints(),
                        SingleAction.CHECKPOINT_SCHEMA,
                        Optional.empty())
                .toInMemoryList()
                .forEach(earlier -> {
                    ColumnarBatch batch = earlier.getColumnarBatch();
                    List<Row> rows = batch.getRows().toInMemoryList();
                    boolean[] kept = new boolean[rows.size()];
                    for (int row = 0; row < kept.length; row++) {
                        kept[row] = struct(rows.get(row), "remove")
                                .filter(remove ->
                                        removedAt(remove) > cutoff && !listed.contains(FileVersion.of(remove)))
                                .isPresent();
                    }
                    actions.add(new FilteredColumnarBatch(
                            batch,
                            Optional.of(engine.getExpressionHandler().createSelectionVector(kept, 0, kept.length))));
                });
        return actions;
    }

    private static long removedAt(Row remove) {
        int ordinal = remove.getSchema().indexOf("deletionTimestamp");
        return remove.isNullAt(ordinal) ? 0 : remove.getLong(ordinal);
    }

    private static Stream<Row> rows(List<FilteredColumnarBatch> batches) {
        return batches.stream().flatMap(batch -> batch.getRows().toInMemoryList().stream());
    }

    private static Stream<FileVersion> files(List<FilteredColumnarBatch> actions) {
        return rows(actions)
                .flatMap(action -> struct(action, "add").or(() -> struct(action, "remove")).stream())
                .map(FileVersion::of);
    }

    private static Optional<Row> struct(Row row, String field) {
        int ordinal = row.getSchema().indexOf(field);
        return row.isNullAt(ordinal) ? Optional.empty() : Optional.of(row.getStruct(ordinal));
    }

    /** The last parts of the paths of all files that are live, or that were removed within the retention period. */
    Set<String> retainedNames(Snapshot snapshot) {
        return files(actions(snapshot))
                .flatMap(file -> Stream.concat(
                        Stream.of(file.path()),
                        file
                                .vector()
                                .filter(DeletionVectorDescriptor::isOnDisk)
                                .map(vector -> vector.getAbsolutePath(FolderFileIo.ROOT))
                                .stream()))
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .collect(toSet());
    }

    /** Deletes the entries that are older than the log's retention period, and that a checkpoint stands for. */
    void removeExpiredEntries(Snapshot snapshot) throws IOException {
        Metadata metadata = snapshot.getMetadata();
        if (TableConfig.EXPIRED_LOG_CLEANUP_ENABLED.fromMetadata(metadata)
                && !snapshot.getProtocol().getWriterFeatures().contains("checkpointProtection")) {
            MetadataCleanup.cleanupExpiredLogs(
                    engine,
                    System::currentTimeMillis,
                    new Path(FolderFileIo.ROOT),
                    TableConfig.LOG_RETENTION.fromMetadata(metadata));
        }
    }
}
