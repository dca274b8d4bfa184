package io.lakeferry.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The source tables, made when they are first needed. */
final class SampleData {
    static final long LINEITEM_ROWS = 6_000_000;
    static final long SMALL_ROWS = 1000;

    private final Postgres database;

    SampleData(Postgres database) throws IOException {
        this.database = database;
        try (InputStream script = requireNonNull(SampleData.class.getResourceAsStream("/lineitem.sql"))) {
            database.execute(new String(script.readAllBytes(), UTF_8), "VACUUM (FREEZE, ANALYZE)", "CHECKPOINT");
        }
    }

    Postgres database() {
        return database;
    }

    List<String> tablesIn(String schema, int count) {
        List<String> names = IntStream.range(0, count)
                .mapToObj(index -> schema + ".table_" + index)
                .toList();
        database.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
        database.execute(IntStream.range(0, count)
                .mapToObj(index -> "CREATE TABLE IF NOT EXISTS " + names.get(index)
                        + " AS SELECT * FROM lineitem LIMIT " + SMALL_ROWS + " OFFSET " + index * SMALL_ROWS)
                .toArray(String[]::new));
        database.execute("VACUUM (FREEZE, ANALYZE)");
        return names;
    }

    String lineitemTimes(int copies) {
        String name = "lineitem_times_" + copies;
        database.execute(
                "CREATE TABLE " + name + " AS "
                        + String.join(" UNION ALL ", Collections.nCopies(copies, "TABLE lineitem")),
                "VACUUM (FREEZE, ANALYZE) " + name,
                "CHECKPOINT");
        return "public." + name;
    }

    /** A table to change, with an index on its watermark. Its keys and times rise from each copy to the next. */
    String changingLineitem(int copies) {
        database.execute("DROP TABLE IF EXISTS changing", "CREATE TABLE changing (LIKE lineitem)");
        for (long copy = 0; copy < copies; copy++) {
            database.execute(
                    "SET synchronize_seqscans = off",
                    "INSERT INTO changing SELECT orderkey + " + copy * LINEITEM_ROWS / 4 * 3
                            + ", partkey, suppkey, linenumber, quantity, extendedprice, discount, tax, returnflag, linestatus, shipdate, commitdate, receiptdate, shipinstruct, shipmode, comment, modified + interval '"
                            + copy * LINEITEM_ROWS + " seconds' FROM lineitem");
        }
        database.execute("CREATE INDEX ON changing (modified)", "VACUUM (FREEZE, ANALYZE) changing", "CHECKPOINT");
        return "changing";
    }

    /** Ranges of row addresses, which are the cheapest way for any reader to divide a table. */
    List<String> ranges(String table, int count) {
        long pages = Long.parseLong(database.value("SELECT pg_relation_size('" + table + "') / 8192"));
        return IntStream.range(0, count)
                .mapToObj(part -> "ctid >= '(" + pages * part / count + ",0)' AND ctid < '("
                        + pages * (part + 1) / count + ",0)'")
                .toList();
    }

    /** The limit for any copy: receives the table by binary COPY, and throws it away. */
    void drainLineitem(int connections) {
        List<CompletableFuture<Long>> parts = ranges("lineitem", connections).stream()
                .map(range -> CompletableFuture.supplyAsync(() -> drain(range), work -> new Thread(work).start()))
                .toList();
        if (parts.stream().mapToLong(CompletableFuture::join).sum() != LINEITEM_ROWS) {
            throw new IllegalStateException("the drain missed rows");
        }
    }

    private long drain(String range) {
        try (Connection connection = database.connect()) {
            CopyOut copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY (SELECT * FROM lineitem WHERE " + range + ") TO STDOUT (FORMAT binary)");
            byte[] row;
            do {
                row = copy.readFromCopy();
            } while (row != null);
            return copy.getHandledRowCount();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
