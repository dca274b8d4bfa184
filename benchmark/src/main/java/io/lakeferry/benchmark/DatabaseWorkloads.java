package io.lakeferry.benchmark;

import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.ReaderRequest;
import io.lakeferry.fixture.Readers;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Copies into databases, and out of those that are read through result sets. */
final class DatabaseWorkloads {
    private static final long ROWS = 2_000_000;
    private static final String SOURCE = "part_of_lineitem";
    private static final String TOTALS =
            "SELECT count(*), sum(orderkey), sum(extendedprice), sum(discount), count(DISTINCT shipmode), max(comment), min(shipdate), max(receiptdate) FROM ";

    private final Arena arena;
    private final Postgres postgres;

    DatabaseWorkloads(Arena arena) {
        this.arena = arena;
        this.postgres = arena.data().database();
    }

    private void createSource() {
        postgres.execute(
                "SET synchronize_seqscans = off",
                "CREATE TABLE IF NOT EXISTS " + SOURCE + " AS SELECT * FROM lineitem LIMIT " + ROWS,
                "VACUUM (FREEZE, ANALYZE) " + SOURCE,
                "CHECKPOINT");
    }

    /** @param fastest the driver's options that speed Spark's inserts most */
    void into(String vendor, TestDatabase destination, Map<String, String> fastest) throws Exception {
        createSource();
        postgres.writeJob(arena.directory(), "into", destination.yaml(), "tables: [{from: " + SOURCE + ", to: ours}]");
        Map<String, String> options = new HashMap<>(Arena.login(destination));
        options.putAll(fastest);
        options.put("batchsize", "10000");
        options.put("truncate", "true");
        List<String> ranges = arena.data().ranges(SOURCE, Arena.CORES);
        BareLoad bare = new BareLoad(postgres, SOURCE, destination, ROWS);
        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            Race.Step theirs = () -> spark.copy(
                    new ReaderRequest.Copy(arena.sparkOptions(), List.of(SOURCE), ranges, "theirs", options, 1));
            new Race("2 million rows from PostgreSQL into a new table in " + vendor + ", warm")
                    .add(
                            "Lakeferry",
                            () -> destination.execute("DROP TABLE IF EXISTS ours"),
                            () -> Arena.run(cluster, "into"))
                    .add("Spark", () -> clearSparksTable(destination), theirs)
                    .add("bare bulk load", () -> bare.prepare("ours"), bare::load)
                    .run(1, 3);
            bare.requireAllRows();
            new Race("The same over the rows that it has; Spark truncates, and shows its rows as they come")
                    .add("Lakeferry", () -> {}, () -> Arena.run(cluster, "into"))
                    .add("Spark", () -> {}, theirs)
                    .add("bare delete and insert", () -> {}, () -> bare.replaceBy("ours"))
                    .run(0, 3);
        }
        String totals = destination.value(TOTALS + "ours");
        Arena.require(totals.startsWith(ROWS + " ") && totals.equals(destination.value(TOTALS + "theirs")), totals);
        System.out.println("  equal totals");
    }

    /** Spark does not understand how Babelfish says that a table is missing, so there it gets an empty one. */
    private static void clearSparksTable(TestDatabase destination) {
        destination.execute("DROP TABLE IF EXISTS theirs");
        if (destination instanceof SqlServer server && server.isBabelfish()) {
            destination.execute("SELECT TOP 0 * INTO theirs FROM ours");
        }
    }

    void outOf(String vendor, TestDatabase source) throws Exception {
        createSource();
        postgres.execute(
                "DROP TABLE IF EXISTS keyed",
                "CREATE TABLE keyed AS TABLE " + SOURCE,
                "ALTER TABLE keyed ADD PRIMARY KEY (orderkey, linenumber)");
        Arena.requireSuccess(Cli.call(
                "run",
                postgres.writeJob(arena.directory(), "fill", source.yaml(), "tables: [{from: keyed, to: keyed}]")));
        if (source instanceof MariaDb) {
            source.execute("ANALYZE TABLE keyed");
        }
        source.writeJob(arena.directory(), "out", "- {from: keyed, to: keyed}");
        long highest = Long.parseLong(source.value("SELECT max(orderkey) FROM keyed")) + 1;
        List<String> ranges = IntStream.range(0, Arena.CORES)
                .mapToObj(part -> "orderkey >= " + highest * part / Arena.CORES + " AND orderkey < "
                        + highest * (part + 1) / Arena.CORES)
                .toList();
        Map<String, String> options = new HashMap<>(Arena.login(source));
        options.put("fetchsize", "10000");
        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            new Race("2 million rows from " + vendor + " into Delta, warm")
                    .add("Lakeferry", () -> Arena.remove(arena.lake()), () -> Arena.run(cluster, "out"))
                    .add(
                            "Spark",
                            () -> Arena.remove(arena.sparkLake()),
                            () -> spark.copy(new ReaderRequest.Copy(
                                    options,
                                    List.of("keyed"),
                                    ranges,
                                    arena.sparkLake().toString(),
                                    null,
                                    1)))
                    .add("bare driver drain", () -> {}, () -> drain(source, ranges))
                    .run(2, 3);
            Arena.requireEqual(
                    spark, arena.lake().resolve("keyed"), arena.sparkLake().resolve("keyed"), ROWS);
        }
    }

    /** Steps through the rows, and asks for no value. */
    private static void drain(TestDatabase source, List<String> ranges) {
        List<CompletableFuture<Long>> parts = ranges.stream()
                .map(range ->
                        CompletableFuture.supplyAsync(() -> drain(source, range), work -> new Thread(work).start()))
                .toList();
        Arena.require(parts.stream().mapToLong(CompletableFuture::join).sum() == ROWS, "the drain");
    }

    private static long drain(TestDatabase source, String range) {
        try (Connection connection = source.connect();
                Statement statement = connection.createStatement()) {
            statement.setFetchSize(100);
            ResultSet rows = statement.executeQuery("SELECT * FROM keyed WHERE " + range);
            long count = 0;
            while (rows.next()) {
                count++;
            }
            return count;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
