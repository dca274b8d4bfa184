package io.lakeferry.core.source;

import static java.util.stream.Collectors.toCollection;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has been read. Values are in the source's own spelling, and only the source compares them. This is a
 * stored format: see docs/delta.md before changing it.
 *
 * @param highest the highest value seen, leaving out times that were not yet some seconds past
 * @param holds why lower values are not settled yet, lowest first
 * @param digest of the rows from {@link #settled} on as they were copied, where the source can tell cheaply
 */
public record Watermark(
        String column,
        @Nullable String highest,
        List<Hold> holds,
        @Nullable String digest) {
    private static final int HOLDS_PER_LOOKBACK = 64;

    /**
     * Rows from a value on may still be committed.
     *
     * @param from null for all rows
     * @param since when a higher value was seen
     * @param transactions those that began after {@code from} was seen, and were open then
     */
    public record Hold(@Nullable String from, Instant since, Set<String> transactions) {}

    /** @param prepared those of {@code all} that wait for a two-phase commit, under a name that they did not have before */
    public record OpenTransactions(Set<String> all, Set<String> prepared) {
        public static final OpenTransactions NONE = new OpenTransactions(Set.of(), Set.of());
    }

    public static Watermark at(String column, @Nullable String value) {
        return new Watermark(column, value, List.of(), null);
    }

    /** Where the next read starts, that value included; null for the first row. */
    public @Nullable String settled() {
        return holds.isEmpty() ? highest : holds.get(0).from();
    }

    public Watermark withDigest(@Nullable String newDigest) {
        return new Watermark(column, highest, holds, newDigest);
    }

    public Set<String> heldTransactions() {
        return holds.stream().flatMap(hold -> hold.transactions().stream()).collect(toCollection(TreeSet::new));
    }

    /**
     * The position after a read from {@link #settled} on. The order matters: first {@code seen} is found, then the
     * transactions are listed, then the rows are read. A transaction that is not listed has then either ended in time
     * to be read, or began too late to take a value below {@code seen}.
     */
    public Watermark advance(@Nullable String seen, OpenTransactions open, Duration lookback, Instant now) {
        List<Hold> next = new ArrayList<>();
        for (Hold hold : holds) {
            Set<String> left = new TreeSet<>(hold.transactions());
            if (left.retainAll(open.all())) {
                left.addAll(open.prepared());
            }
            if (!left.isEmpty()
                    || (!lookback.isZero() && hold.since().plus(lookback).isAfter(now))) {
                next.add(new Hold(hold.from(), hold.since(), left));
            }
        }
        Set<String> fresh = new TreeSet<>(open.all());
        next.forEach(hold -> fresh.removeAll(hold.transactions()));
        if (seen != null && !seen.equals(highest) && !(fresh.isEmpty() && lookback.isZero())) {
            add(next, new Hold(highest, now, fresh), lookback);
        }
        return new Watermark(column, seen == null ? highest : seen, next, null);
    }

    /** Holds of about the same time become one, so that a long lookback does not collect one for each run. */
    private static void add(List<Hold> holds, Hold hold, Duration lookback) {
        long width = lookback.toMillis() / HOLDS_PER_LOOKBACK;
        Hold last = holds.isEmpty() ? null : holds.get(holds.size() - 1);
        if (last == null
                || width == 0
                || last.since().toEpochMilli() / width != hold.since().toEpochMilli() / width) {
            holds.add(hold);
            return;
        }
        Set<String> both = new TreeSet<>(last.transactions());
        both.addAll(hold.transactions());
        holds.set(holds.size() - 1, new Hold(last.from(), hold.since(), both));
    }
}
