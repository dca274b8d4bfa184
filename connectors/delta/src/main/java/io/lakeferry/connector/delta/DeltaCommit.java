package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.StoreUnreachableException;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.roaringbitmap.RoaringBitmap;

/** The fenced commit of one load. Each try checks the table as it is now, and may write only the very next version. */
final class DeltaCommit {
    private static final int MAX_TRIES = 50;

    private final Folder folder;
    private final TableDefinition blank;
    private final Load load;
    private final List<StagedSplit> splits;

    DeltaCommit(Folder folder, TableDefinition blank, Load load, List<StagedSplit> splits) {
        this.blank = blank;
        this.folder = folder;
        this.load = load;
        this.splits = splits;
    }

    Outcome run() throws IOException {
        CurrentTable table = CurrentTable.recall(folder);
        if (table.token() != load.baseToken() || table.version() != load.baseVersion()) {
            table = CurrentTable.read(folder);
        }
        for (int tries = 0; !table.hasCommitted(load); tries++) {
            if (tries == MAX_TRIES) {
                throw ErrorCode.COMMIT_CONFLICT.exception(
                        "other writers committed to the table " + MAX_TRIES + " times in a row",
                        "Run the job when the table is quieter.");
            }
            table.requireNotOvertaken(load);
            NewFiles files = new NewFiles(folder, load);
            try {
                return commitOnto(table, files);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                // The entry may have been written before the failure; only the log can tell.
                long base = table.version();
                table = CurrentTable.read(folder);
                // A request that got no answer may yet arrive, and needs its files until another entry has taken its
                // version.
                if (table.version() == base
                        && StoreUnreachableException.behind(e).isPresent()) {
                    throw e;
                }
                if (!table.hasCommitted(load)) {
                    files.deleteAll();
                    table.requireNotOvertaken(load);
                    if (!DeltaLog.lostRace(e)) {
                        throw e;
                    }
                }
            }
        }
        return PositionFile.read(folder, load.token())
                .map(PositionFile::outcome)
                .orElseGet(() -> Outcome.added(
                        splits.stream().mapToLong(StagedSplit::rows).sum(),
                        splits.stream().mapToLong(StagedSplit::bytes).sum()));
    }

    private Outcome commitOnto(CurrentTable table, NewFiles files) throws IOException {
        TableState state = table.state(load.settings(), blank);
        state.requireWritableBy(load.job(), load.settings());
        TableDefinition.After after =
                table.definitionOr(blank).with(load.settings().storage()).after(load);
        TableUpdate.Result result = new TableUpdate(table, load, after, files, state.batchBytes()).apply(stagedRows());
        Outcome outcome = result.outcome();
        if (load.settings().matchesRows()
                && result.actions().equals(FileActions.NONE)
                && after.definition().equals(table.definition())
                && load.bookmark().equals(state.bookmark())
                && state.outsiders() == TableState.Outsiders.NOTHING) {
            return Outcome.nothing(outcome.unchanged(), outcome.superseded());
        }
        // Derived from the load, so that every attempt at creating the table agrees with the position file.
        String tableId = table.snapshot()
                .map(DeltaLog::tableId)
                .orElseGet(() -> UUID.nameUUIDFromBytes((load.runId() + load.token()).getBytes(UTF_8))
                        .toString());
        PositionFile position = new PositionFile(
                PositionFile.FORMAT,
                load.job(),
                load.runId(),
                Instant.now(),
                tableId,
                load.baseVersion(),
                load.settings().write(),
                load.reset() == Reset.REPLACE,
                !load.replaces() && state.holdsForeignRows(),
                table.tokensWith(load.token()),
                load.bookmark(),
                outcome);
        position.write(folder);
        Optional<Long> checkpoint =
                table.log().commit(table.snapshot(), tableId, after.definition(), load.token(), result.actions());
        new Upkeep(table, load).afterCommit(position, result.actions(), checkpoint);
        return outcome;
    }

    /** Counts the rows again from the files themselves, which are what readers will get. */
    private RowSet stagedRows() throws IOException {
        Map<DataFile, RoaringBitmap> files = new LinkedHashMap<>();
        for (StagedSplit split : splits) {
            long rows = 0;
            for (int batch = 0; batch < split.batches(); batch++) {
                String name = DataFileName.of(load, split.split(), split.attempt(), batch)
                        .toString();
                long fileRows = DeltaStaging.footer(folder, name, load).rows();
                files.put(new StoredFile(folder, name).data(), RoaringBitmap.bitmapOfRange(0, fileRows));
                rows += fileRows;
            }
            StagedSplit.requireSameRows(split.rows(), rows);
        }
        return new RowSet(files);
    }
}
