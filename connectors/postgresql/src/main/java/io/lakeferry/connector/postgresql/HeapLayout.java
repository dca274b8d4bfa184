package io.lakeferry.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The heaps that hold a table's rows: its own, and those of its partitions and children. Splits are ranges of row
 * addresses (ctid), which need no key or index and, within one snapshot, hold every row once.
 *
 * @param splittable false where a row address means nothing (views, foreign tables) or cannot be scanned by range
 * @param alone whether the table has no partitions or children
 */
record HeapLayout(List<Heap> heaps, long pageBytes, boolean splittable, boolean alone) {
    /** @param rows negative if the table has never been analysed */
    record Heap(long oid, long pages, long toastBytes, long rows) {}

    /** Below this, a split costs more than it gains and leaves a small file. */
    private static final long MIN_SPLIT_BYTES = 64L << 20;
    /** Keeps a retry short, and gives files of one or two hundred megabytes. */
    private static final long MAX_SPLIT_BYTES = 1L << 30;

    private static final int FIRST_VERSION_WITH_RANGE_SCANS = 14;

    /** Reading ctid takes the privilege on the whole table, not only on its columns. */
    private static final String HEAPS = """
            WITH RECURSIVE member (oid) AS (
                SELECT ?::regclass::oid UNION SELECT i.inhrelid FROM pg_inherits i JOIN member m ON i.inhparent = m.oid)
            SELECT c.oid, pg_relation_size(c.oid), coalesce(pg_relation_size(nullif(c.reltoastrelid, 0)), 0), c.reltuples::bigint,
                c.relkind IN ('r', 'm') AND (SELECT amname FROM pg_am WHERE oid = c.relam) = 'heap'
                    AND has_table_privilege(?::regclass, 'SELECT'),
                current_setting('block_size')::int, (SELECT count(*) FROM member) = 1
            FROM member JOIN pg_class c USING (oid) WHERE c.relkind <> 'p' ORDER BY 1""";

    static HeapLayout of(Connection connection, TableName table) throws SQLException {
        List<Heap> heaps = new ArrayList<>();
        boolean splittable = connection.getMetaData().getDatabaseMajorVersion() >= FIRST_VERSION_WITH_RANGE_SCANS;
        long pageBytes = 1;
        boolean alone = false;
        try (PreparedStatement statement = connection.prepareStatement(HEAPS)) {
            statement.setString(1, PostgresDialect.SQL.table(table));
            statement.setString(2, PostgresDialect.SQL.table(table));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    pageBytes = rows.getLong(6);
                    heaps.add(new Heap(rows.getLong(1), rows.getLong(2) / pageBytes, rows.getLong(3), rows.getLong(4)));
                    splittable &= rows.getBoolean(5);
                    alone = rows.getBoolean(7);
                }
            }
        }
        return new HeapLayout(heaps, pageBytes, splittable, alone);
    }

    @Nullable
    Long estimatedRows() {
        long rows = heaps.stream().mapToLong(heap -> Math.max(0, heap.rows())).sum();
        return rows > 0 ? rows : null;
    }

    /** Null for a table that stands alone, which is read as ONLY itself and so needs no test on each row. */
    @Nullable
    String memberCondition() {
        if (alone) {
            return null;
        }
        return heaps.stream()
                .map(heap -> Long.toString(heap.oid()))
                .collect(joining(",", "tableoid = ANY ('{", "}'::oid[])"));
    }

    /** The first range is open below and the last above, so they cover pages that were added since. */
    List<String> splitConditions(int readers) {
        long pages = pagesBelow(Long.MAX_VALUE);
        int count = splittable
                ? splitCount(
                        pages * pageBytes
                                + heaps.stream().mapToLong(Heap::toastBytes).sum(),
                        readers)
                : 1;
        long[] starts = LongStream.range(0, count)
                .map(split -> firstPageWith(pages * split / count))
                .distinct()
                .toArray();
        return IntStream.range(0, starts.length)
                .mapToObj(split -> "ctid >= '(" + starts[split] + ",0)'"
                        + (split + 1 < starts.length ? " AND ctid < '(" + starts[split + 1] + ",0)'" : ""))
                .toList();
    }

    /** A multiple of the readers, so that they finish together. */
    private static int splitCount(long bytes, int readers) {
        long rounds = bytes / (MAX_SPLIT_BYTES * readers) + 1;
        return (int) Math.max(1, Math.min(Math.min(rounds * readers, bytes / MIN_SPLIT_BYTES), ReadPlan.MAX_SPLITS));
    }

    /** A range applies to all heaps at once, so the cuts go where the pages of all heaps together are even. */
    private long firstPageWith(long pagesBefore) {
        long low = 0;
        long high = pagesBefore;
        while (low < high) {
            long middle = (low + high) / 2;
            if (pagesBelow(middle) < pagesBefore) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long pagesBelow(long page) {
        return heaps.stream().mapToLong(heap -> Math.min(heap.pages(), page)).sum();
    }
}
