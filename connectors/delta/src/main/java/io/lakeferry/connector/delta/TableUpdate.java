package io.lakeferry.connector.delta;

import io.lakeferry.batches.match.Changes;
import io.lakeferry.batches.match.TableRows;
import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.job.WriteMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** Works out what a load changes, and writes the files that this takes. Nothing is visible until they are committed. */
final class TableUpdate {
    record Result(FileActions actions, Outcome outcome) {}

    /** Fewer old versions than this are not worth a file for each processor. */
    private static final int MIN_ROWS_TO_SHARE = 10_000;

    private final CurrentTable table;
    private final Load load;
    private final TableDefinition.After after;
    private final NewFiles files;
    private final RowCopier copier;
    private final List<Runnable> copies = new ArrayList<>();
    private final List<LiveFile> removed = new ArrayList<>();
    private final List<FileActions.Masked> masked = new ArrayList<>();
    private long rowsToWrite;

    TableUpdate(CurrentTable table, Load load, TableDefinition.After after, NewFiles files, long fileBytes) {
        this.table = table;
        this.load = load;
        this.after = after;
        this.files = files;
        // Twice the size of a batch, so that a file that loses a few rows does not become two.
        this.copier = new RowCopier(files, after.definition(), Math.min(CurrentTable.FILE_BYTES, 2 * fileBytes));
    }

    Result apply(RowSet batch) throws IOException {
        boolean readsTable = !load.replaces()
                && (load.settings().matchesRows() || after.rewritesAll())
                && !table.files().isEmpty();
        LiveRows live = readsTable ? new LiveRows(table, after.definition()) : null;
        Changes changes = Changes.of(load, batch, live == null ? TableRows.NONE : live, copier);
        if (load.replaces()) {
            removed.addAll(table.files());
        } else if (live != null) {
            takeOut(live, changes.replaced().plus(changes.missing()));
            keepAsPast(changes);
        }
        add(batch, changes.added());
        Parallel.forEach(copies, Runnable::run);
        FileActions actions = new FileActions(removed, masked, files.added());
        StagedSplit.requireSameRows(rowsToWrite, actions.addedRows());
        return new Result(
                actions,
                new Outcome(
                        changes.added().size(),
                        load.settings().write() == WriteMode.HISTORY
                                ? 0
                                : Math.min(
                                        changes.added().size(),
                                        changes.replaced().size()),
                        changes.unchanged(),
                        changes.superseded(),
                        changes.missing().size(),
                        actions.added().size(),
                        actions.added().stream()
                                .mapToLong(FileActions.NewFile::bytes)
                                .sum(),
                        true));
    }

    private void takeOut(LiveRows live, RowSet gone) throws IOException {
        DeletionVectors vectors = new DeletionVectors(load.token());
        for (DataFile file :
                after.rewritesAll() ? live.files().keySet() : gone.files().keySet()) {
            LiveFile entry = live.entry(file);
            RowSet staying = new RowSet(Map.of(file, live.rows(file))).minus(gone);
            if (staying.isEmpty()) {
                removed.add(entry);
            } else if (after.definition().writesDeletionVectors() && !after.rewritesAll()) {
                DeletionVectors.Vector vector = vectors.add(RoaringBitmap.or(live.deleted(file), gone.in(file)));
                masked.add(new FileActions.Masked(
                        entry,
                        vector,
                        Json.toText(
                                FileStatistics.parse(entry.statistics()).loosened(vector.rows() + staying.size()))));
            } else {
                requireRewritable();
                removed.add(entry);
                rowsToWrite += staying.size();
                copies.add(() -> copier.copy(staying, Map.of(), entry.partitionValues()));
            }
        }
        if (!masked.isEmpty()) {
            files.write(vectors);
        }
    }

    private void requireRewritable() {
        after.definition().obstacleToRewriting().ifPresent(obstacle -> {
            throw obstacle;
        });
    }

    /** A history keeps the rows that went as closed versions, and a flag column keeps the deleted ones. */
    private void keepAsPast(Changes changes) {
        if (load.settings().write() == WriteMode.HISTORY && load.changes() != null) {
            keep(changes.closed(), Map.of(Load.IS_CURRENT, Optional.of(false)));
        } else if (load.settings().write() == WriteMode.HISTORY) {
            keep(
                    changes.replaced().plus(changes.missing()),
                    Map.of(
                            Load.VALID_TO,
                            Optional.ofNullable(load.constant(load.column(Load.VALID_FROM))),
                            Load.IS_CURRENT,
                            Optional.of(false)));
        }
        load.deleteFlag().ifPresent(flag -> keep(changes.missing(), Map.of(flag.foldedName(), Optional.of(true))));
    }

    private void keep(RowSet rows, Map<String, Optional<Object>> marks) {
        if (rows.isEmpty()) {
            return;
        }
        requireRewritable();
        rowsToWrite += rows.size();
        if (!load.partitionBy().isEmpty()) {
            copier.distribute(rows, marks);
        } else if (rows.size() < MIN_ROWS_TO_SHARE) {
            copies.add(() -> copier.copy(rows, marks, Map.of()));
        } else {
            rows.byFile().forEach(some -> copies.add(() -> copier.copy(some, marks, Map.of())));
        }
    }

    /** A staged file of which every row is wanted becomes a data file as it is, unless it has the further columns of changes. */
    private void add(RowSet batch, RowSet added) {
        rowsToWrite += added.size();
        if (!load.partitionBy().isEmpty()) {
            copier.distribute(added, Map.of());
            return;
        }
        added.files().forEach((file, rows) -> {
            if (load.changes() == null && rows.equals(batch.in(file))) {
                files.add(file.path().getFileName().toString(), load.columns(), Map.of());
            } else {
                copies.add(() -> copier.copy(new RowSet(Map.of(file, rows)), Map.of(), Map.of()));
            }
        });
    }
}
