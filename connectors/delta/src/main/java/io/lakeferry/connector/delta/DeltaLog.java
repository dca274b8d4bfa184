package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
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
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads and extends one table's log through Delta Kernel. Only this class and {@link Checkpoints} use Kernel's internal API: the
 * public one cannot remove files, add files that it did not write, or change a schema without column mapping.
 */
final class DeltaLog {
    static final String FOLDER = "_delta_log";
    static final String APPLICATION_ID = "lakeferry";
    static final String ENGINE = "Lakeferry";

    private static final Protocol PLAIN_PROTOCOL = new Protocol(1, 2);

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

    static String entryName(long version) {
        return String.format(Locale.ROOT, "%s/%020d.json", FOLDER, version);
    }

    Optional<Snapshot> latest() {
        try {
            return Optional.of(TableManager.loadSnapshot(FolderFileIo.ROOT).build(engine));
        } catch (TableNotFoundException e) {
            return Optional.empty();
        }
    }

    Snapshot at(long version) {
        return TableManager.loadSnapshot(FolderFileIo.ROOT).atVersion(version).build(engine);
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
                AddFile add = new AddFile(addRow(row));
                files.add(new LiveFile(
                        row,
                        InternalScanFileUtils.getAddFileStatus(row),
                        VectorUtils.toJavaMap(add.getPartitionValues()),
                        add.getStatsJson().orElse("{}"),
                        add.getDeletionVector()
                                .map(DeletionVectorDescriptor::getCardinality)
                                .orElse(0L)));
            });
        }
        return files;
    }

    private static Row addRow(Row scanRow) {
        return scanRow.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL);
    }

    RoaringBitmap deletedRows(LiveFile file) {
        RoaringBitmap rows = new RoaringBitmap();
        new AddFile(addRow(file.scanRow())).getDeletionVector().ifPresent(vector -> {
            for (long row : DeletionVectorUtils.loadNewDvAndBitmap(engine, FolderFileIo.ROOT, vector)
                    ._2
                    .toArray()) {
                rows.add(Math.toIntExact(row));
            }
        });
        return rows;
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
     * @param token null for an entry that moves rows between files, and changes no data
     * @return that version, if it is due for a checkpoint
     * @throws MaxCommitRetryLimitReachedException if that version is taken or could not be written
     */
    Optional<Long> commit(
            Optional<Snapshot> base,
            String tableId,
            TableDefinition definition,
            @Nullable Long token,
            FileActions files) {
        long now = System.currentTimeMillis();
        Optional<Metadata> metadata =
                base.map(TableDefinition::of).filter(definition::equals).isPresent()
                        ? Optional.empty()
                        : Optional.of(metadata(base.map(Snapshot::getMetadata), tableId, definition, now));
        Protocol protocol = base.map(Snapshot::getProtocol).orElse(PLAIN_PROTOCOL);
        Optional<Protocol> upgrade = metadata.flatMap(
                        changed -> TableFeatures.autoUpgradeProtocolBasedOnMetadata(changed, List.of(), protocol))
                .map(needed -> needed._1);
        Transaction transaction = new TransactionImpl(
                /* isCreateOrReplace= */ base.isEmpty(),
                new Path(FolderFileIo.ROOT),
                base.map(SnapshotImpl.class::cast),
                ENGINE,
                base.isEmpty() ? Operation.CREATE_TABLE : token == null ? Operation.MANUAL_UPDATE : Operation.WRITE,
                base.isEmpty() ? Optional.of(upgrade.orElse(protocol)) : upgrade,
                metadata,
                DefaultFileSystemManagedTableOnlyCommitter.INSTANCE,
                Optional.ofNullable(token)
                        .map(version -> new SetTransaction(APPLICATION_ID, version, Optional.of(now))),
                /* newClusteringColumnsOpt= */ Optional.empty(),
                /* maxRetriesOpt= */ Optional.of(0),
                /* logCompactionInterval= */ 0,
                System::currentTimeMillis);
        TransactionCommitResult result = transaction.commit(
                engine, CloseableIterable.inMemoryIterable(iterate(actions(files, token != null, now))));
        return result.getPostCommitHooks().stream()
                .filter(hook -> hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT)
                .findAny()
                .map(due -> result.getVersion());
    }

    static boolean lostRace(Throwable failure) {
        return failure instanceof MaxCommitRetryLimitReachedException
                && failure.getCause() != null
                && failure.getCause().getCause() instanceof FileAlreadyExistsException;
    }

    private static Metadata metadata(Optional<Metadata> old, String tableId, TableDefinition definition, long now) {
        return new Metadata(
                tableId,
                old.flatMap(Metadata::getName),
                old.flatMap(Metadata::getDescription),
                new Format(),
                definition.schema().toJson(),
                definition.schema(),
                VectorUtils.buildArrayValue(definition.partitionBy(), StringType.STRING),
                old.flatMap(Metadata::getCreatedTime).or(() -> Optional.of(now)),
                VectorUtils.stringStringMapValue(definition.properties()));
    }

    private static List<Row> actions(FileActions files, boolean dataChange, long now) {
        List<Row> actions = new ArrayList<>();
        Stream.concat(files.removed().stream(), files.masked().stream().map(FileActions.Masked::file))
                .forEach(file -> {
                    Row remove = new AddFile(addRow(file.scanRow())).toRemoveFileRow(dataChange, Optional.of(now));
                    // Every checkpoint of the next week repeats this action, so it goes without its statistics.
                    actions.add(SingleAction.createRemoveFileSingleAction(
                            changed(remove, Collections.singletonMap("stats", null))));
                });
        for (FileActions.Masked masked : files.masked()) {
            DeletionVectors.Vector vector = masked.vector();
            Row descriptor = new DeletionVectorDescriptor(
                            DeletionVectorDescriptor.UUID_DV_MARKER,
                            Base85Codec.encodeUUID(vector.file()),
                            Optional.of(vector.offset()),
                            vector.bytes(),
                            vector.rows())
                    .toRow();
            actions.add(SingleAction.createAddFileSingleAction(changed(
                    addRow(masked.file().scanRow()),
                    Map.of("dataChange", dataChange, "deletionVector", descriptor, "stats", masked.statistics()))));
        }
        for (FileActions.NewFile file : files.added()) {
            Map<String, Object> fields = Map.of(
                    "path",
                    URLEncoder.encode(file.name(), UTF_8)
                            .replace("+", "%20")
                            .replace("%2F", "/")
                            .replace("%3D", "="),
                    "partitionValues",
                    VectorUtils.stringStringMapValue(file.partitionValues()),
                    "size",
                    file.bytes(),
                    "modificationTime",
                    now,
                    "dataChange",
                    dataChange,
                    "stats",
                    file.statistics());
            actions.add(SingleAction.createAddFileSingleAction(
                    new GenericRow(AddFile.FULL_SCHEMA, byOrdinal(AddFile.FULL_SCHEMA, fields))));
        }
        return actions;
    }

    private static Row changed(Row row, Map<String, ?> fields) {
        return new DelegateRow(row, byOrdinal(row.getSchema(), fields));
    }

    private static Map<Integer, Object> byOrdinal(StructType schema, Map<String, ?> fields) {
        Map<Integer, Object> values = new HashMap<>();
        fields.forEach((name, value) -> values.put(schema.indexOf(name), value));
        return values;
    }

    Checkpoints checkpoints() {
        return new Checkpoints(engine);
    }
}
