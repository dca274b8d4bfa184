package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Deletes what loads left behind, and only what can never be committed. */
final class Leftovers {
    private static final Duration TEMPORARY_FILE_LIFE = Duration.ofHours(1);

    private Leftovers() {}

    /**
     * A file staged from a token is dead once a different load has followed that token. So are the files of this load's
     * attempts that were not accepted.
     */
    static void removeAfterCommit(Folder folder, PositionFile position, Load load, List<StagedSplit> committed)
            throws IOException {
        List<Long> tokens = position.tokens();
        Map<Long, Long> successors = new HashMap<>();
        for (int i = 1; i < tokens.size(); i++) {
            successors.put(tokens.get(i - 1), tokens.get(i));
        }
        Map<Integer, Integer> attempts = committed.stream().collect(toMap(StagedSplit::split, StagedSplit::attempt));
        removeDataFiles(
                folder,
                file -> file.token() == load.token()
                        ? attempts.getOrDefault(file.split(), file.attempt()) != file.attempt()
                        : successors.getOrDefault(file.baseToken(), file.token()) != file.token());
        for (String name : folder.list(Folder.OWN)) {
            Matcher positionName = PositionFile.NAME.matcher(name);
            // The position before this one stays, for a reader that has just loaded that version.
            if (positionName.matches()
                    ? Long.parseLong(positionName.group(1)) < load.baseToken()
                    : isStaleTemporary(folder, name)) {
                folder.delete(Folder.OWN + "/" + name);
            }
        }
    }

    private static boolean isStaleTemporary(Folder folder, String name) throws IOException {
        try {
            return name.startsWith(Folder.TEMPORARY_PREFIX)
                    && Files.getLastModifiedTime(folder.path(Folder.OWN + "/" + name))
                            .toInstant()
                            .isBefore(Instant.now().minus(TEMPORARY_FILE_LIFE));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    static void removeAborted(Folder folder, Load load) throws IOException {
        CurrentTable table = CurrentTable.read(folder);
        // The load is known not to have committed only while the table still tells what followed its base.
        boolean settled = table.token() == load.baseToken()
                || table.position()
                        .filter(position -> position.tokens().contains(load.baseToken()))
                        .isPresent();
        if (!settled || table.hasCommitted(load)) {
            return;
        }
        removeDataFiles(folder, file -> file.token() == load.token());
        folder.delete(PositionFile.name(load.token()));
        try {
            if (table.snapshot().isEmpty()) {
                folder.delete(Folder.OWN);
                folder.delete("");
            }
        } catch (DirectoryNotEmptyException ignored) {
            // Another load is using it.
        }
    }

    private static void removeDataFiles(Folder folder, Predicate<DataFileName> isDead) throws IOException {
        for (String name : folder.list("")) {
            if (DataFileName.parse(name).filter(isDead).isPresent()) {
                folder.delete(name);
            }
        }
    }
}
