package io.lakeferry.core.source;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has followed its source's log. This is a stored format: see docs/cdc.md before changing it.
 *
 * @param log names the log, or the slot, in which the position has its meaning
 * @param at hexadecimal digits of a fixed number, which sort as the log does; all that was committed up to here is in the table
 * @param time of the last transaction that the table has, by the source's clock
 * @param since the {@link #ofChange} of the last load or truncation, which voids the changes before it
 * @param snapshot the later transactions that the load has already seen, where the source can tell
 * @param overlaps whether the load may have seen some of the changes that follow, and it is not known which
 * @param shape of the source's table, in the connector's own terms
 * @param definition what the connector needs to decode the log from here on
 */
public record LogPosition(
        String log,
        String at,
        Instant time,
        String since,
        @Nullable Snapshot snapshot,
        boolean overlaps,
        String shape,
        @Nullable String definition) {
    /**
     * Transactions are numbered by 32 bits that wrap around.
     *
     * @param until beyond this position the snapshot holds none
     * @param next the first number that had not been handed out
     */
    public record Snapshot(String until, int next, List<Integer> running) {}

    /** Where a load starts. */
    public static LogPosition ofLoad(
            String log, String at, Instant time, boolean overlaps, @Nullable String definition) {
        return new LogPosition(log, at, time, ofChange(at, 0), null, overlaps, "", definition);
    }

    public static String spell(long number) {
        return HexFormat.of().toHexDigits(number);
    }

    public static long number(String at) {
        return HexFormat.fromHexDigitsToLong(at);
    }

    /** Orders the changes of a table: by their transaction, and then by their place in it. */
    public static String ofChange(String at, int ordinal) {
        return at + "-" + HexFormat.of().toHexDigits(ordinal);
    }

    public boolean isBefore(String other) {
        return at.compareTo(other) < 0;
    }

    /** Whether the table already has the transaction that ends there. */
    public boolean has(String end, int transaction) {
        return !isBefore(end)
                || (snapshot != null
                        && end.compareTo(snapshot.until()) <= 0
                        && transaction - snapshot.next() < 0
                        && !snapshot.running().contains(transaction));
    }

    public LogPosition withShape(String newShape) {
        return new LogPosition(log, at, time, since, snapshot, overlaps, newShape, definition);
    }

    public LogPosition withSnapshot(Snapshot ofLoad) {
        return new LogPosition(log, at, time, since, ofLoad, overlaps, shape, definition);
    }

    public LogPosition movedTo(String newAt, Instant newTime, String newSince, @Nullable String newDefinition) {
        return new LogPosition(
                log,
                newAt,
                newTime,
                newSince,
                snapshot == null || newAt.compareTo(snapshot.until()) >= 0 ? null : snapshot,
                false,
                shape,
                newDefinition);
    }
}
