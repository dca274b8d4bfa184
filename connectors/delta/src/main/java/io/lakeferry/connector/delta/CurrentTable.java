package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.types.StructType;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's latest version, with what Lakeferry has recorded in it. */
record CurrentTable(
        Folder folder, DeltaLog log, Optional<Snapshot> snapshot, long token, Optional<PositionFile> position) {
    /** A batch becomes one data file. */
    private static final long FILE_BYTES = 256L << 20;

    private record LogLine(@Nullable Add add, @Nullable Txn txn) {
        record Add(boolean dataChange) {}

        record Txn(String appId, long version) {}
    }

    static CurrentTable read(Folder folder) throws IOException {
        DeltaLog log = new DeltaLog(folder);
        Optional<Snapshot> snapshot = folder.exists(DeltaLog.FOLDER) ? log.latest() : Optional.empty();
        long token = snapshot.map(log::token).orElse(0L);
        Optional<PositionFile> position = token == 0 ? Optional.empty() : PositionFile.read(folder, token);
        return new CurrentTable(
                folder,
                log,
                snapshot,
                token,
                position.filter(found -> found.tableId().equals(DeltaLog.tableId(snapshot.orElseThrow()))));
    }

    boolean hasCommitted(Load load) {
        return token == load.token()
                || position.filter(found -> found.tokens().contains(load.token()))
                        .isPresent();
    }

    /** The fence: the table must still be where the load found it, as far as Lakeferry's commits go. */
    void requireNotOvertaken(Load load) {
        if (token != load.baseToken() || version() < load.baseVersion()) {
            throw ErrorCode.COMMIT_CONFLICT.exception(
                    snapshot.isPresent()
                            ? "another run wrote the table after this one had started"
                            : "the table was dropped during the run",
                    "Nothing of this run was applied. Run the job again, one run at a time.");
        }
    }

    private long version() {
        return snapshot.map(Snapshot::getVersion).orElse(TableState.ABSENT);
    }

    StructType schema() {
        return snapshot.map(Snapshot::getSchema).orElseGet(StructType::new);
    }

    List<DeltaLog.LiveFile> files() throws IOException {
        return snapshot.isEmpty() ? List.of() : log.files(snapshot.get());
    }

    /** Refuses a table that Lakeferry cannot write. */
    TableState state() throws IOException {
        snapshot.ifPresent(CurrentTable::requireWritable);
        return new TableState(
                version(),
                DeltaSchemas.columns(schema()),
                token,
                position.map(PositionFile::job).orElse(null),
                mayHoldForeignRows(version()) && !files().isEmpty(),
                DeltaSchemas.FORBIDDEN_CHARACTERS,
                FILE_BYTES);
    }

    private static void requireWritable(Snapshot snapshot) {
        DeltaLog.requireWritable(snapshot);
        boolean mapsColumns = !snapshot.getTableProperties()
                .getOrDefault("delta.columnMapping.mode", "none")
                .equalsIgnoreCase("none");
        if (mapsColumns || !snapshot.getPartitionColumnNames().isEmpty()) {
            throw ErrorCode.TABLE_UNSUPPORTED.exception(
                    "the destination table " + (mapsColumns ? "uses column mapping" : "is partitioned")
                            + ", which Lakeferry does not write",
                    "Choose another 'to', or drop the table.");
        }
    }

    /** Follows the log since our last load began. Compaction changes no data, and so does not count. */
    private boolean mayHoldForeignRows(long version) throws IOException {
        if (position.isEmpty()) {
            return true;
        }
        PositionFile last = position.get();
        boolean foreign = last.holdsForeignRows();
        if (version == last.baseVersion() + 1) {
            return foreign;
        }
        for (long commit = last.baseVersion() + 1; commit <= version; commit++) {
            String name = String.format(Locale.ROOT, "%s/%020d.json", DeltaLog.FOLDER, commit);
            List<LogLine> lines;
            try (Stream<String> text = Files.lines(folder.path(name))) {
                lines = text.filter(line -> !line.isBlank())
                        .map(line -> Json.parse(line, LogLine.class))
                        .toList();
            } catch (NoSuchFileException cleanedUp) {
                return true;
            }
            if (lines.contains(new LogLine(null, new LogLine.Txn(DeltaLog.APPLICATION_ID, token)))) {
                foreign &= last.write() == WriteMode.APPEND;
            } else {
                foreign |= lines.contains(new LogLine(new LogLine.Add(true), null));
            }
        }
        return foreign;
    }
}
