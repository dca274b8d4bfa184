package io.lakeferry.core.source;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * @param splits one or more parts, in the connector's own terms, that together hold every row once
 * @param fingerprint of all that decides which rows a position stands for
 * @param window null for a full read
 * @param location of a table, however the url spells its server; null if the source cannot tell
 * @param files the position once the rows are committed, if they come from files
 * @param fileCount how many are read
 */
public record ReadPlan(
        TableRead read,
        List<String> splits,
        @Nullable Long estimatedRows,
        RowIdentity identity,
        String fingerprint,
        @Nullable Window window,
        @Nullable String location,
        @Nullable LogPlan log,
        List<String> notes,
        @Nullable FilePosition files,
        int fileCount) {
    public static final int MAX_SPLITS = 1000;

    /** A stored plan may lack its notes. */
    public ReadPlan {
        notes = requireNonNullElse(notes, List.of());
    }

    /** There is no new file, and so there are no columns either. */
    public static ReadPlan idle(Relation relation, String fingerprint, List<String> notes) {
        return new ReadPlan(
                new TableRead(relation, List.of(), null, null),
                List.of(),
                null,
                RowIdentity.NONE,
                fingerprint,
                new Window(null, null, null, true, notes),
                null,
                null,
                List.of(),
                null,
                0);
    }

    public ReadPlan withNotes(List<String> newNotes) {
        return new ReadPlan(
                read, splits, estimatedRows, identity, fingerprint, window, location, log, newNotes, files, fileCount);
    }

    public ReadPlan withNote(String note) {
        return withNotes(Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    public ReadPlan withLog(LogPlan newLog) {
        return new ReadPlan(
                read, splits, estimatedRows, identity, fingerprint, window, location, newLog, notes, files, fileCount);
    }

    public boolean isIdle() {
        return window != null && window.idle();
    }
}
