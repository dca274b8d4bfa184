package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toMap;

import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Reads and extends one table's log through Delta Kernel. This is the only class that uses Kernel's internal API: the
 * public one cannot remove files, add files that it did not write, or change a schema without column mapping.
 */
final class DeltaLog {
    static final String FOLDER = "_delta_log";
    static final String APPLICATION_ID = "lakeferry";

    /** @param statistics in the JSON form of the log */
    record NewFile(String name, long bytes, String statistics) {}

    /** @param rows unknown if the writer kept no statistics */
    record LiveFile(Row scanRow, FileStatus status, Optional<Long> rows, long deletedRows) {}

    static {
        // Kernel names log files in the default locale's digits, which in some locales no reader would find.
        Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    }

    private final Engine engine;

    DeltaLog(Folder folder) {
        this.engine = DefaultEngine.create(new FolderFileIo(folder));
    }

    static <T> CloseableIterator<T> iterate(List<T> items) {
        return Utils.toCloseableIterator(items.iterator());
    }

    Optional<Snapshot> latest() {
        try {
            return Optional.of(TableManager.loadSnapshot(FolderFileIo.ROOT).build(engine));
        } catch (TableNotFoundException e) {
            return Optional.empty();
        }
    }

    long token(Snapshot snapshot) {
        return snapshot.getLatestTransactionVersion(engine, APPLICATION_ID).orElse(0L);
    }

    static String tableId(Snapshot snapshot) {
        return snapshot.getMetadata().getId();
    }

    /** @throws KernelException naming a table feature that Kernel cannot honour */
    static void requireWritable(Snapshot snapshot) {
        TableFeatures.validateKernelCanWriteToTable(snapshot.getProtocol(), snapshot.getMetadata(), FolderFileIo.ROOT);
    }

    List<LiveFile> files(Snapshot snapshot) throws IOException {
        List<LiveFile> files = new ArrayList<>();
        try (CloseableIterator<Row> rows =
                Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine, true))) {
            rows.forEachRemaining(row -> {
                AddFile add = addAction(row);
                long deleted = add.getDeletionVector()
                        .map(DeletionVectorDescriptor::getCardinality)
                        .orElse(0L);
                files.add(new LiveFile(row, InternalScanFileUtils.getAddFileStatus(row), add.getNumRecords(), deleted));
            });
        }
        return files;
    }

    private static AddFile addAction(Row scanRow) {
        return new AddFile(scanRow.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
    }

    CloseableIterator<FilteredColumnarBatch> read(Snapshot snapshot, LiveFile file) throws IOException {
        Row state = snapshot.getScanBuilder().build().getScanState(engine);
        CloseableIterator<ColumnarBatch> physical = engine.getParquetHandler()
                .readParquetFiles(
                        iterate(List.of(file.status())),
                        ScanStateRow.getPhysicalDataReadSchema(state),
                        Optional.empty())
                .map(FileReadResult::getData);
        return Scan.transformPhysicalData(engine, state, file.scanRow(), physical);
    }

    /**
     * Writes the version after {@code base}, or the first, and never another.
     *
     * @return the checkpoint that is now due, if any
     * @throws MaxCommitRetryLimitReachedException if that version is taken or could not be written
     */
    List<PostCommitHook> commit(
            Optional<Snapshot> base,
            String tableId,
            StructType schema,
            long token,
            List<LiveFile> removed,
            List<NewFile> added) {
        long now = System.currentTimeMillis();
        List<Row> actions = new ArrayList<>();
        removed.forEach(file -> actions.add(SingleAction.createRemoveFileSingleAction(
                addAction(file.scanRow()).toRemoveFileRow(true, Optional.of(now)))));
        added.forEach(file -> actions.add(SingleAction.createAddFileSingleAction(addRow(file, now))));
        Optional<Metadata> metadata = base.isEmpty()
                ? Optional.of(newMetadata(tableId, schema, now))
                : base.map(Snapshot::getMetadata)
                        .filter(old -> !old.getSchema().equals(schema))
                        .map(old -> old.withNewSchema(schema));
        Transaction transaction = new TransactionImpl(
                /* isCreateOrReplace= */ base.isEmpty(),
                new Path(FolderFileIo.ROOT),
                base.map(SnapshotImpl.class::cast),
                "Lakeferry",
                base.isEmpty() ? Operation.CREATE_TABLE : Operation.WRITE,
                base.isEmpty() ? Optional.of(new Protocol(1, 2)) : Optional.empty(),
                metadata,
                DefaultFileSystemManagedTableOnlyCommitter.INSTANCE,
                Optional.of(new SetTransaction(APPLICATION_ID, token, Optional.of(now))),
                /* newClusteringColumnsOpt= */ Optional.empty(),
                /* maxRetriesOpt= */ Optional.of(0),
                /* logCompactionInterval= */ 0,
                System::currentTimeMillis);
        return transaction
                .commit(engine, CloseableIterable.inMemoryIterable(iterate(actions)))
                .getPostCommitHooks()
                .stream()
                .filter(hook -> hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT)
                .toList();
    }

    void run(PostCommitHook hook) throws IOException {
        hook.threadSafeInvoke(engine);
    }

    private static Metadata newMetadata(String tableId, StructType schema, long now) {
        return new Metadata(
                tableId,
                Optional.empty(),
                Optional.empty(),
                new Format(),
                schema.toJson(),
                schema,
                VectorUtils.buildArrayValue(List.of(), StringType.STRING),
                Optional.of(now),
                VectorUtils.stringStringMapValue(Map.of()));
    }

    private static Row addRow(NewFile file, long now) {
        Map<String, Object> fields = Map.of(
                "path", file.name(),
                "partitionValues", VectorUtils.stringStringMapValue(Map.of()),
                "size", file.bytes(),
                "modificationTime", now,
                "dataChange", true,
                "stats", file.statistics());
        return new GenericRow(
                AddFile.FULL_SCHEMA,
                fields.entrySet().stream()
                        .collect(toMap(field -> AddFile.FULL_SCHEMA.indexOf(field.getKey()), Map.Entry::getValue)));
    }
}
