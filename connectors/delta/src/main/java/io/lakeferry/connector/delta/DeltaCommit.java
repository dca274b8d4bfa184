package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.types.StructType;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The fenced commit of one load. Each try checks the table as it is now, and may write only the very next version. */
final class DeltaCommit {
    private static final System.Logger LOG = System.getLogger(DeltaCommit.class.getName());
    private static final int MAX_TRIES = 50;

    private final Folder folder;
    private final Load load;
    private final List<StagedSplit> splits;

    DeltaCommit(Folder folder, Load load, List<StagedSplit> splits) {
        this.folder = folder;
        this.load = load;
        this.splits = splits;
    }

    long run() throws IOException {
        long rows = splits.stream().mapToLong(StagedSplit::rows).sum();
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            CurrentTable table = CurrentTable.read(folder);
            if (table.hasCommitted(load)) {
                table.position().ifPresent(position -> tidyUp(table.log(), position, List.of()));
                return rows;
            }
            try {
                commitOnto(table);
                return rows;
            } catch (RuntimeException e) {
                // The entry may have been linked before the failure; only the log can tell.
                boolean lostRace = e instanceof MaxCommitRetryLimitReachedException
                        && e.getCause() != null
                        && e.getCause().getCause() instanceof FileAlreadyExistsException;
                if (!lostRace && !CurrentTable.read(folder).hasCommitted(load)) {
                    throw e;
                }
            }
        }
        throw ErrorCode.COMMIT_CONFLICT.exception(
                "other writers committed to the table " + MAX_TRIES + " times in a row",
                "Run the job when the table is quieter.");
    }

    private void commitOnto(CurrentTable table) throws IOException {
        table.requireNotOvertaken(load);
        TableState state = table.state();
        state.requireWritableBy(load.job(), load.settings());
        StructType schema = DeltaSchemas.after(load, table.schema());
        List<DeltaLog.NewFile> added = stagedFiles();
        boolean appends = load.settings().write() == WriteMode.APPEND;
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
                appends && state.holdsForeignRows(),
                tokensAfter(table));
        position.write(folder);
        List<PostCommitHook> checkpoints = table.log()
                .commit(table.snapshot(), tableId, schema, load.token(), appends ? List.of() : table.files(), added);
        tidyUp(table.log(), position, checkpoints);
    }

    /** Counts the rows again from the files themselves, which are what readers will get. */
    private List<DeltaLog.NewFile> stagedFiles() throws IOException {
        List<DeltaLog.NewFile> files = new ArrayList<>();
        for (StagedSplit split : splits) {
            long rows = 0;
            for (int batch = 0; batch < split.batches(); batch++) {
                String name = DataFileName.of(load, split.split(), split.attempt(), batch)
                        .toString();
                ParquetFooter footer = ParquetFooter.ofStaged(folder, name, load);
                rows += footer.rows();
                files.add(new DeltaLog.NewFile(
                        name, footer.bytes(), Json.toText(FileStatistics.of(footer, load.columns()))));
            }
            StagedSplit.requireSameRows(split.rows(), rows);
        }
        return files;
    }

    private List<Long> tokensAfter(CurrentTable table) {
        // Where the earlier tokens are unknown, a file staged from the base may have been committed by a lost history.
        List<Long> tokens = new ArrayList<>(table.position()
                .map(PositionFile::tokens)
                .orElse(table.snapshot().isEmpty() ? List.of(0L) : List.of()));
        tokens.add(load.token());
        return tokens.subList(Math.max(0, tokens.size() - PositionFile.KEPT_TOKENS), tokens.size());
    }

    /** The commit stands whatever happens here; a later one makes up for it. */
    private void tidyUp(DeltaLog log, PositionFile position, List<PostCommitHook> checkpoints) {
        try {
            Leftovers.removeAfterCommit(folder, position, load, splits);
            for (PostCommitHook checkpoint : checkpoints) {
                log.run(checkpoint);
            }
        } catch (IOException | RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "Committed, but could not checkpoint or clean " + folder, e);
        }
    }
}
