package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.core.destination.Load;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Deletes what loads left behind, and only what can never be committed. */
final class Leftovers {

    private Leftovers() {}

    /**
     * A file staged from a token is dead once a different load has followed that token. So are the files of this load
     * that its commit did not take.
     */
    static void removeAfterCommit(Folder folder, PositionFile position, Load load, FileActions committed)
            throws IOException {
        List<Long> tokens = position.tokens();
        Map<Long, Long> successors = new HashMap<>();
        for (int i = 1; i < tokens.size(); i++) {
            successors.put(tokens.get(i - 1), tokens.get(i));
        }
        Set<String> taken =
                committed.added().stream().map(FileActions.NewFile::name).collect(toSet());
        List<String> names = folder.names("");
        removeLoads(folder, names, file -> successors.getOrDefault(file.baseToken(), file.token()) != file.token());
        String own = DataFileName.prefix(load);
        folder.deleteAll(names.stream()
                .filter(name -> name.startsWith(own) && !taken.contains(name))
                .toList());
        for (Entry entry : folder.list(Folder.OWN)) {
            String name = entry.name();
            Matcher positionName = PositionFile.NAME.matcher(name);
            // The position before this one stays, for a reader that has just loaded that version.
            if (positionName.matches()
                    ? Long.parseLong(positionName.group(1)) < load.baseToken()
                    : entry.isAbandoned()) {
                folder.delete(Folder.OWN + "/" + name);
            }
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
        removeLoads(folder, folder.names(""), file -> file.token() == load.token());
        folder.delete(PositionFile.name(load.token()));
        if (table.snapshot().isEmpty()) {
            folder.deleteFolder(Folder.OWN);
            folder.deleteFolder("");
        }
    }

    /** A load's staged files are at the top until it has ended, so the partitions are searched only when one is found. */
    private static void removeLoads(Folder folder, List<String> namesAtTop, Predicate<DataFileName> isDead)
            throws IOException {
        Predicate<String> isDeadName =
                name -> DataFileName.parse(name).filter(isDead).isPresent();
        List<String> dead = namesAtTop.stream().filter(isDeadName).toList();
        for (String name : dead.isEmpty() ? List.<String>of() : namesAtTop) {
            if (name.contains("=") && folder.isFolder(name)) {
                deleteBelow(folder.child(name), inner -> isDeadName.test(inner.name()));
            }
        }
        folder.deleteAll(dead);
    }

    /** Deletes the files, here and in the folders of partitions, that pass a test. Links are not followed. */
    static void deleteBelow(Folder folder, Predicate<Entry> isDead) throws IOException {
        for (Entry entry : folder.list("")) {
            if (entry.kind() == Entry.Kind.FOLDER && entry.name().contains("=")) {
                deleteBelow(folder.child(entry.name()), isDead);
            } else if (entry.kind() == Entry.Kind.FILE && isDead.test(entry)) {
                folder.delete(entry.name());
            }
        }
    }
}
