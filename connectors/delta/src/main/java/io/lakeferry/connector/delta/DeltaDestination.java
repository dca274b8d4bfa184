package io.lakeferry.connector.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.delta.kernel.exceptions.KernelEngineException;
import io.delta.kernel.exceptions.KernelException;
import io.lakeferry.batches.match.Differences;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Comparison;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.StoreUnreachableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Delta tables below one folder. */
public final class DeltaDestination implements Destination {
    interface Action<T> {
        T run() throws IOException;
    }

    public interface Step {
        void run() throws IOException;
    }

    /** Characters that mean something in a path, on some system or to some reader, and starts that hide a folder. */
    private static final Pattern UNSAFE = Pattern.compile("[\\x00-\\x1F\\x7F/\\\\%:*?\"<>|]|^[._]");

    private final Store store;
    private final Folder root;
    private final TableDefinition blank;

    /** @param properties those of a new table */
    public DeltaDestination(Store store, Folder root, Map<String, String> properties) {
        this.store = store;
        this.root = root;
        this.blank = TableDefinition.blank(properties);
    }

    @Override
    public void checkWritable() {
        explaining(root, store::probe);
    }

    @Override
    public TableState inspect(TableName table, TableSettings settings) {
        Folder folder = folderOf(table);
        return explained(folder, () -> {
            CurrentTable current = CurrentTable.recall(folder);
            TableState state = current.state(settings, blank)
                    .withFolder(new TableState.InFolder(folder.toString(), "parquet", false));
            if (!state.exists()) {
                requireVacant(root, table);
            }
            Column watermark = state.columnToGoOnFrom(settings).orElse(null);
            return watermark == null
                    ? state
                    : state.withHighest(new LiveRows(current, current.definition()).highest(watermark));
        });
    }

    /** A vacuum of a Delta table deletes all that is in its folder and not in its log, other tables included. */
    public static void requireVacant(Folder root, TableName table) throws IOException {
        Folder folder = root.child(DeltaTable.pathOf(table));
        Folder schema = table.schema() == null ? root : root.child(folderName(table.schema()));
        for (Folder outer : List.of(root, schema)) {
            if (outer.isFolder(DeltaLog.FOLDER)) {
                throw ErrorCode.TABLE_PROTECTED.exception(
                        "the table would lie inside the Delta table " + outer,
                        "Choose another 'to', or the folder above as the url.");
            }
        }
        for (Entry entry : folder.list("")) {
            String name = entry.name();
            if (!name.startsWith("_") && !name.startsWith(".") && !isStagedOnly(folder, entry)) {
                throw ErrorCode.TABLE_PROTECTED.exception(
                        folder + " is not a Delta table or one of Lakeferry's, and holds " + name,
                        "Choose another 'to', or empty that folder.");
            }
        }
    }

    /** A first load that failed may have left files, and folders of partitions. */
    private static boolean isStagedOnly(Folder folder, Entry entry) throws IOException {
        if (entry.kind() != Entry.Kind.FOLDER || !entry.name().contains("=")) {
            return DataFileName.parse(entry.name()).isPresent();
        }
        for (Entry inner : folder.list(entry.name())) {
            if (!isStagedOnly(folder.child(entry.name()), inner)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Staging stage(Load load, int split, int attempt) {
        return new DeltaStaging(folderOf(load.table()), load, split, attempt);
    }

    @Override
    public Outcome commit(Load load, List<StagedSplit> splits) {
        Folder folder = folderOf(load.table());
        return explained(folder, () -> new DeltaCommit(folder, blank, load, splits).run());
    }

    @Override
    public void abort(Load load) {
        Folder folder = folderOf(load.table());
        explaining(folder, () -> Leftovers.removeAborted(folder, load));
    }

    @Override
    public void reset(String job, TableName table, TableState found, Bookmark bookmark) {
        Folder folder = folderOf(table);
        explaining(folder, () -> DeltaReset.record(CurrentTable.read(folder), job, found, bookmark));
    }

    @Override
    public Comparison compare(Load load, List<Path> batches, Path scratchFolder) {
        Folder folder = folderOf(load.table());
        return explained(folder, () -> {
            CurrentTable table = CurrentTable.read(folder);
            return Differences.between(load, RowSet.ofBatches(batches), new LiveRows(table, table.definition()));
        });
    }

    @Override
    public Optional<Preview> preview(TableName table, int maxRows) {
        Folder folder = folderOf(table);
        return explained(folder, () -> DeltaPreview.read(folder, maxRows));
    }

    @Override
    public Optional<List<String>> failedTables(String job) {
        return explained(
                root,
                () -> root.find(runRecord(job)).isPresent()
                        ? Optional.of(List.of(Json.parse(root.read(runRecord(job)), String[].class)))
                        : Optional.empty());
    }

    @Override
    public void recordFailedTables(String job, @Nullable List<String> tables) {
        explaining(root, () -> {
            if (tables == null) {
                root.delete(runRecord(job));
            } else {
                root.replace(runRecord(job), Json.toBytes(tables));
            }
        });
    }

    @Override
    public void close() {
        store.close();
    }

    private static String runRecord(String job) {
        return Folder.OWN + "/failed-" + Json.digest(job) + ".json";
    }

    private Folder folderOf(TableName table) {
        return root.child(DeltaTable.pathOf(table));
    }

    static String folderName(String name) {
        return UNSAFE.matcher(name)
                .replaceAll(unsafe -> "%"
                        + HexFormat.of().withUpperCase().toHexDigits((byte)
                                unsafe.group().charAt(0)));
    }

    public static void explaining(Folder folder, Step step) {
        explained(folder, () -> {
            step.run();
            return folder;
        });
    }

    /** Runs the action, and puts the failures of the store and of Kernel into words. */
    static <T> T explained(Folder folder, Action<T> action) {
        try {
            return action.run();
        } catch (IOException | UncheckedIOException | KernelException | KernelEngineException e) {
            IOException failure = storeFailure(e)
                    .orElseThrow(() -> unusable(folder, e, "Restore or change the table, or choose another 'to'."));
            throw failure instanceof StoreUnreachableException
                    ? ErrorCode.DESTINATION_UNREACHABLE.exception(
                            "cannot reach " + folder + ": " + failure.getMessage(), "Check the url and the network.")
                    : ErrorCode.DESTINATION_FAILED.exception(
                            "cannot use the folder " + folder + ": " + FileErrors.reason(failure),
                            "Check the path, its permissions and the free space.");
        }
    }

    static Optional<IOException> storeFailure(Throwable failure) {
        return StoreUnreachableException.behind(failure)
                .or(() -> Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .filter(link -> link instanceof IOException && !(link instanceof JsonProcessingException))
                        .findFirst())
                .map(IOException.class::cast);
    }

    static LakeferryException unusable(Folder folder, Exception failure, String remedy) {
        // Kernel quotes a log line that it cannot parse, and statistics in it are row values.
        String reason = String.valueOf(failure.getMessage()).replace(FolderFileIo.ROOT, folder.toString());
        return failure instanceof KernelException
                ? ErrorCode.TABLE_UNSUPPORTED.exception(reason, remedy)
                : ErrorCode.TABLE_UNSUPPORTED
                        .problem("the log of " + folder + " is damaged", remedy)
                        .withDetail(reason)
                        .exception();
    }
}
