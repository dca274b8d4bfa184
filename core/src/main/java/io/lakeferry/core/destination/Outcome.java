package io.lakeferry.core.destination;

/**
 * What a commit did. Each staged row is written, unchanged or superseded.
 *
 * @param unchanged rows that the table already had, and earlier versions of those
 * @param superseded rows that came with a later version of themselves
 * @param deleted rows that were removed, flagged or closed as the source no longer has them
 * @param committed false if there was nothing to record; the load is then to be aborted
 */
public record Outcome(long written, long unchanged, long superseded, long deleted, long bytes, boolean committed) {
    public long rowsTaken() {
        return written + unchanged + superseded;
    }
}
