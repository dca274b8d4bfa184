package io.lakeferry.core.destination;

/**
 * What a commit did. Each staged row is written, unchanged or superseded.
 *
 * @param updated those of the written rows that took the place of an earlier version
 * @param unchanged rows that the table already had, and earlier versions of those
 * @param superseded rows that came with a later version of themselves
 * @param deleted rows that were removed, flagged or closed as the source no longer has them
 * @param files the new data files, where a table has any
 * @param committed false if there was nothing to record; the load is then to be aborted
 */
public record Outcome(
        long written,
        long updated,
        long unchanged,
        long superseded,
        long deleted,
        long files,
        long bytes,
        boolean committed) {
    public static Outcome added(long rows, long bytes) {
        return new Outcome(rows, 0, 0, 0, 0, 0, bytes, true);
    }

    public static Outcome nothing(long unchanged, long superseded) {
        return new Outcome(0, 0, unchanged, superseded, 0, 0, 0, false);
    }

    public long rowsTaken() {
        return written + unchanged + superseded;
    }
}
