package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's latest version, with what Lakeferry has recorded in it. */
final class CurrentTable {
    /** A batch becomes one data file. */
    static final long FILE_BYTES = 256L << 20;
    /** Where one changed row has its whole file rewritten. */
    static final long REWRITTEN_FILE_BYTES = 32L << 20;

    private final Folder folder;
    private final DeltaLog log;
    private final Optional<Snapshot> snapshot;
    private final long token;
    private final Optional<PositionFile> position;
    private @Nullable List<LiveFile> files;

    private CurrentTable(Folder folder) throws IOException {
        this.folder = folder;
        this.log = new DeltaLog(folder);
        Optional<LatestVersions.Latest> latest = LatestVersions.of(folder, log);
        this.snapshot = latest.map(LatestVersions.Latest::snapshot);
        this.token = latest.map(LatestVersions.Latest::token).orElse(0L);
        Optional<String> tableId = snapshot.map(DeltaLog::tableId);
        this.position = token == 0
                ? Optional.empty()
                : PositionFile.read(folder, token).filter(found -> tableId.equals(Optional.of(found.tableId())));
    }

    static CurrentTable read(Folder folder) throws IOException {
        LatestVersions.forget(folder);
        return new CurrentTable(folder);
    }

    /** Quicker, for a step that the log itself would turn away if it came too late. */
    static CurrentTable recall(Folder folder) throws IOException {
        return new CurrentTable(folder);
    }

    Folder folder() {
        return folder;
    }

    DeltaLog log() {
        return log;
    }

    Optional<Snapshot> snapshot() {
        return snapshot;
    }

    long token() {
        return token;
    }

    Optional<PositionFile> position() {
        return position;
    }

    long version() {
        return snapshot.map(Snapshot::getVersion).orElse(TableState.ABSENT);
    }

    TableDefinition definition() {
        return definitionOr(TableDefinition.blank(Map.of()));
    }

    TableDefinition definitionOr(TableDefinition blank) {
        return snapshot.map(TableDefinition::of).orElse(blank);
    }

    List<LiveFile> files() throws IOException {
        if (files == null) {
            files = snapshot.isEmpty() ? List.of() : log.files(snapshot.get());
        }
        return files;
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

    /** The tokens that the next position lists. */
    List<Long> tokensWith(long next) {
        // Where the earlier tokens are unknown, a file staged from the base may have been committed by a lost history.
        List<Long> tokens = new ArrayList<>(
                position.map(PositionFile::tokens).orElse(snapshot.isEmpty() ? List.of(0L) : List.of()));
        tokens.add(next);
        return tokens.subList(Math.max(0, tokens.size() - PositionFile.KEPT_TOKENS), tokens.size());
    }

    /** Refuses a table that Lakeferry cannot write with these settings. */
    TableState state(TableSettings settings, TableDefinition blank) throws IOException {
        snapshot.ifPresent(DeltaLog::requireWritable);
        TableDefinition definition = definitionOr(blank).with(settings.storage());
        definition.requireWritable(settings);
        Bookmark bookmark = position.map(PositionFile::bookmark).orElse(null);
        LaterCommits later = position.isEmpty()
                ? new LaterCommits(true, TableState.Outsiders.KEPT_ROWS)
                : LaterCommits.read(folder, position.get(), version());
        // Listing the files is what takes time, and a run that goes on from a position has no need to know.
        boolean mayAsk = later.foreignRows()
                || (settings.write() != WriteMode.OVERWRITE && (bookmark == null || !bookmark.hasPosition()));
        boolean empty = mayAsk && files().isEmpty();
        return new TableState(
                version(),
                definition.columns(),
                token,
                position.map(PositionFile::job).orElse(null),
                later.foreignRows() && !empty,
                DeltaSchemas.FORBIDDEN_CHARACTERS,
                settings.write().isKeyed() && !definition.writesDeletionVectors() ? REWRITTEN_FILE_BYTES : FILE_BYTES,
                empty,
                bookmark,
                later.outsiders(),
                definition.partitionBy(),
                definition.lastColumnId(),
                null,
                null,
                null);
    }
}
