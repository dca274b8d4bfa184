package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What other writers have done to a table since Lakeferry's last load began.
 *
 * @param foreignRows whether the table may hold rows of theirs
 */
record LaterCommits(boolean foreignRows, TableState.Outsiders outsiders) {
    private record Line(
            @Nullable FileAction add,
            @Nullable FileAction remove,
            @Nullable Txn txn,
            @Nullable Info commitInfo) {
        record FileAction(boolean dataChange) {}

        record Txn(String appId, long version) {}

        record Info(@Nullable String operation, @Nullable String engineInfo) {}
    }

    /** Delta's RESTORE keeps our token, so only the log tells. Compaction changes no data, and so does not count. */
    static LaterCommits read(Folder folder, PositionFile last, long version) throws IOException {
        LaterCommits found = new LaterCommits(last.holdsForeignRows(), TableState.Outsiders.NOTHING);
        if (version == last.baseVersion() + 1) {
            return found;
        }
        for (long commit = last.baseVersion() + 1; commit <= version; commit++) {
            try (Stream<String> text = folder.lines(DeltaLog.entryName(commit))) {
                found = found.then(
                        text.filter(line -> !line.isBlank())
                                .map(line -> Json.parse(line, Line.class))
                                .collect(toSet()),
                        last);
            } catch (NoSuchFileException cleanedUp) {
                // The first may be missing: it was ours, or else ours is still to be met.
                if (commit > last.baseVersion() + 1) {
                    return new LaterCommits(true, TableState.Outsiders.CHANGED_ROWS);
                }
                found = new LaterCommits(true, TableState.Outsiders.KEPT_ROWS);
            }
        }
        return found;
    }

    private LaterCommits then(Set<Line> entry, PositionFile last) {
        if (entry.contains(new Line(null, null, new Line.Txn(DeltaLog.APPLICATION_ID, last.token()), null))) {
            return new LaterCommits(foreignRows && last.keptRows(), TableState.Outsiders.NOTHING);
        }
        Line.Info info = entry.stream()
                .flatMap(line -> Stream.ofNullable(line.commitInfo()))
                .findAny()
                .orElse(new Line.Info(null, null));
        boolean adds = entry.contains(new Line(new Line.FileAction(true), null, null, null));
        if (entry.contains(new Line(null, new Line.FileAction(true), null, null))
                || (adds && "RESTORE".equals(info.operation()))) {
            return new LaterCommits(foreignRows || adds, TableState.Outsiders.CHANGED_ROWS);
        }
        boolean ownUpkeep =
                !adds && info.engineInfo() != null && info.engineInfo().endsWith("/" + DeltaLog.ENGINE);
        return new LaterCommits(
                foreignRows || adds,
                ownUpkeep || outsiders != TableState.Outsiders.NOTHING ? outsiders : TableState.Outsiders.KEPT_ROWS);
    }
}
