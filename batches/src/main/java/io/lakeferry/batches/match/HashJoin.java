package io.lakeferry.batches.match;

import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows with equal values, in time that grows as the rows do and in fixed memory. Rows are equal if their hashes of
 * 128 bits are; NULL equals NULL.
 */
final class HashJoin {
    record Matched(RowSet left, RowSet right) {
        static final Matched NONE = new Matched(RowSet.NONE, RowSet.NONE);
    }

    /** Few enough for a part's table to stay in the processor's cache. */
    private static final int PART_ROWS = 15_000;

    private static final int MAX_PARTS = 2048;
    private static final int FILTER_BITS_PER_ROW = 32;
    private static final int MAX_FILTER_BITS = 1 << 27;

    private HashJoin() {}

    /** The rows of each side that have an equal on the other. The left should be the smaller. */
    static Matched any(Side left, Side right) {
        return join(left, right, false);
    }

    /** As many rows of each side as can be paired with an equal on the other. */
    static Matched pairs(Side left, Side right) {
        return join(left, right, true);
    }

    private static Matched join(Side left, Side right, boolean pairs) {
        if (left.rows().isEmpty() || right.rows().isEmpty()) {
            return Matched.NONE;
        }
        List<Integer> parts = parts(left);
        Side.Marks leftMarks = left.new Marks();
        Side.Marks rightMarks = right.new Marks();
        try (Entries lefts = new Entries(parts.size(), false);
                Entries rights = new Entries(parts.size(), false)) {
            left.hashInto(lefts, low -> true, null);
            right.hashInto(rights, filter(lefts, parts, left.rows().size()), null);
            Parallel.forEach(parts, part -> {
                HashTable table = new HashTable(left.rows().size() / parts.size());
                lefts.forEach(part, table::add);
                // A hash's note is the number of its left rows that have found an equal.
                rightMarks.collect(rights, part, (entries, offset) -> {
                    int slot = table.find(entries, offset);
                    if (table.count(slot) == (pairs ? table.note(slot) : 0)) {
                        return false;
                    }
                    table.setNote(slot, pairs ? table.note(slot) + 1 : table.count(slot));
                    return true;
                });
                leftMarks.collect(lefts, part, (entries, offset) -> {
                    int slot = table.find(entries, offset);
                    table.setNote(slot, table.note(slot) - 1);
                    return table.note(slot) >= 0;
                });
            });
        }
        return new Matched(leftMarks.toRows(), rightMarks.toRows());
    }

    /** Turns away most of the rows that have no equal, so that a large side costs only its reading. */
    private static Side.Filter filter(Entries entries, List<Integer> parts, long rows) {
        if (rows * FILTER_BITS_PER_ROW > MAX_FILTER_BITS) {
            return low -> true;
        }
        long[] words = new long[Integer.highestOneBit((int) (rows * FILTER_BITS_PER_ROW / Long.SIZE) + 1)];
        parts.forEach(part -> entries.forEach(
                part,
                (block, offset) ->
                        words[word(words, block[offset + Entries.LOW])] |= bits(block[offset + Entries.LOW])));
        return low -> (~words[word(words, low)] & bits(low)) == 0;
    }

    private static int word(long[] words, long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    private static long bits(long hash) {
        return 1L << hash | 1L << (hash >>> 6);
    }

    /** The rows that have an equal on their own side. */
    static RowSet repeated(Side side) {
        return select(side, null, (table, slot, rank) -> table.count(slot) > 1);
    }

    /** The rows that have an equal of a higher rank. */
    static RowSet outranked(Side side, Side.Ranking ranking) {
        return select(side, ranking, (table, slot, rank) -> rank != table.note(slot));
    }

    private interface Condition {
        /** Never for a row without an equal. The slot's note is the highest rank. */
        boolean holds(HashTable table, int slot, long rank);
    }

    private static RowSet select(Side side, Side.@Nullable Ranking ranking, Condition condition) {
        List<Integer> parts = parts(side);
        Side.Marks marks = side.new Marks();
        try (Entries all = new Entries(parts.size(), ranking != null)) {
            side.hashInto(all, low -> true, ranking);
            Parallel.forEach(parts, part -> {
                HashTable table = new HashTable(side.rows().size() / parts.size());
                all.forEach(part, (entries, offset) -> {
                    int slot = table.add(entries, offset);
                    if (ranking != null && Long.compareUnsigned(entries[offset + Entries.RANK], table.note(slot)) > 0) {
                        table.setNote(slot, entries[offset + Entries.RANK]);
                    }
                });
                if (table.hasRepeats()) {
                    marks.collect(
                            all,
                            part,
                            (entries, offset) -> condition.holds(
                                    table,
                                    table.find(entries, offset),
                                    ranking == null ? 0 : entries[offset + Entries.RANK]));
                }
            });
        }
        return marks.toRows();
    }

    private static List<Integer> parts(Side side) {
        return IntStream.range(0, (int) Math.min(MAX_PARTS, side.rows().size() / PART_ROWS + 1))
                .boxed()
                .toList();
    }
}
