package io.lakeferry.connector.files;

import io.lakeferry.connector.delta.DeltaDestination;
import io.lakeferry.connector.delta.DeltaTable;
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
import io.lakeferry.core.job.StorageSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.type.TableName;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plain files cannot be committed together, nor hold a position. So each table is a hidden Delta table, its ledger, whose
 * data files are handed out after each commit.
 */
final class PlainFilesDestination implements Destination {
    private final Folder root;
    private final Folder ledgers;
    private final Export export;
    private final DeltaDestination delta;

    PlainFilesDestination(Store store, Export export) {
        this.root = new Folder(store);
        this.ledgers = root.child(Folder.OWN + "/" + export.extension());
        this.export = export;
        // Compaction would hand out old rows in new files, and no one reads an old version.
        Map<String, String> properties = new HashMap<>(Map.of(
                "delta.autoOptimize.autoCompact", "false", "delta.deletedFileRetentionDuration", "interval 0 seconds"));
        if (export.keepsNames()) {
            properties.put("delta.columnMapping.mode", "name");
        }
        this.delta = new DeltaDestination(store, ledgers, properties);
    }

    private Delivery delivery(TableName table) {
        return new Delivery(root, DeltaTable.pathOf(table), ledgers.child(DeltaTable.pathOf(table)), export);
    }

    @Override
    public void checkWritable() {
        delta.checkWritable();
    }

    /** This also finishes the delivery of a run that was killed, as the next run may have nothing to commit. */
    @Override
    public TableState inspect(TableName table, TableSettings settings) {
        StorageSettings storage = settings.storage();
        if (!storage.partitionBy().isEmpty()
                || storage.deletionVectors()
                || storage.columnMapping()
                || storage.typeWidening()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "partitionBy, deletionVectors, columnMapping and typeWidening apply to Delta tables, not to plain files",
                    "Remove them, or the url's format.");
        }
        TableState state = delta.inspect(table, settings);
        Folder folder = root.child(DeltaTable.pathOf(table));
        DeltaDestination.explaining(folder, () -> {
            if (!state.exists()) {
                DeltaDestination.requireVacant(root, table);
            } else if (delivery(table).deliveredToken() != state.token()) {
                delivery(table).run();
            }
        });
        return state.withFolder(new TableState.InFolder(folder.toString(), export.extension(), true));
    }

    @Override
    public Staging stage(Load load, int split, int attempt) {
        return delta.stage(load, split, attempt);
    }

    @Override
    public Outcome commit(Load load, List<StagedSplit> splits) {
        Outcome outcome = delta.commit(load, splits);
        if (outcome.committed()) {
            DeltaDestination.explaining(root.child(DeltaTable.pathOf(load.table())), delivery(load.table())::run);
        }
        return outcome;
    }

    @Override
    public void abort(Load load) {
        delta.abort(load);
    }

    @Override
    public void reset(String job, TableName table, TableState found, Bookmark bookmark) {
        delta.reset(job, table, found, bookmark);
    }

    @Override
    public Comparison compare(Load load, List<Path> batches, Path scratchFolder) {
        return delta.compare(load, batches, scratchFolder);
    }

    @Override
    public Optional<Preview> preview(TableName table, int maxRows) {
        return delta.preview(table, maxRows);
    }

    @Override
    public Optional<List<String>> failedTables(String job) {
        return delta.failedTables(job);
    }

    @Override
    public void recordFailedTables(String job, @Nullable List<String> tables) {
        delta.recordFailedTables(job, tables);
    }

    @Override
    public void close() {
        delta.close();
    }
}
