package io.lakeferry.benchmark;

import io.lakeferry.core.event.TableReport;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Every timed copy starts from an empty folder, and each workload ends by comparing what was written. */
final class CopyWorkloads {
    private static final int SMALL_TABLES = 200;
    private static final String LINEITEM = "public.lineitem";

    private final SampleData data;
    private final Arena arena;
    private final Path lake;
    private final Path sparkLake;

    CopyWorkloads(Arena arena) {
        this.arena = arena;
        this.data = arena.data();
        this.lake = arena.lake();
        this.sparkLake = arena.sparkLake();
    }

    void warm() throws Exception {
        job("lineitem", LINEITEM);
        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            new Race("6 million rows, warm")
                    .add("Lakeferry", () -> Arena.remove(lake), () -> Arena.run(cluster, "lineitem"))
                    .add(
                            "Spark",
                            () -> Arena.remove(sparkLake),
                            () -> spark.copy(arena.sparkCopy(List.of(LINEITEM), data.ranges(LINEITEM, Arena.CORES), 1)))
                    .add("bare COPY drain", () -> {}, () -> data.drainLineitem(Arena.CORES))
                    .run(2, 5);
            requireEqual(spark, LINEITEM, SampleData.LINEITEM_ROWS);
        }
    }

    void manyTables() throws Exception {
        List<String> tables = data.tablesIn("small", SMALL_TABLES);
        job("small", "small.*");
        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            new Race("200 tables of 1,000 rows, warm")
                    .add("Lakeferry", () -> Arena.remove(lake), () -> Arena.run(cluster, "small"))
                    .add(
                            "Spark",
                            () -> Arena.remove(sparkLake),
                            () -> spark.copy(arena.sparkCopy(tables, List.of("true"), 2 * Arena.CORES)))
                    .run(2, 3);
            // Opening 400 logs would take Spark longer than the race; every file there is from the one commit.
            String digests =
                    "SELECT name, count(*), sum(hash) FROM (SELECT split_part(_metadata.file_path, '/', -2) AS name, "
                            + Arena.ROW_HASH
                            + " AS hash FROM parquet.`%s/small/*/*.parquet`) GROUP BY name ORDER BY name";
            List<List<String>> ours = spark.sql(digests.replace("%s", lake.toString()));
            Arena.require(
                    ours.size() == tables.size() && ours.equals(spark.sql(digests.replace("%s", sparkLake.toString()))),
                    "small.*");
            requireEqual(spark, tables.get(0), SampleData.SMALL_ROWS);
        }
    }

    void cold() throws Exception {
        raceCold(
                "6 million rows, from a cold command",
                LINEITEM,
                data.ranges(LINEITEM, Arena.CORES),
                SampleData.LINEITEM_ROWS);
    }

    void tiny() throws Exception {
        raceCold(
                "One table of 1,000 rows, from a cold command",
                data.tablesIn("small", SMALL_TABLES).get(0),
                List.of("true"),
                SampleData.SMALL_ROWS);
    }

    private void raceCold(String title, String table, List<String> predicates, long rows) throws Exception {
        Path job = job("cold", table);
        Cli.call("--help");
        new Race(title)
                .add("Lakeferry", () -> Arena.remove(lake), () -> Arena.requireSuccess(Cli.call("run", job)))
                .add("Spark", () -> Arena.remove(sparkLake), () -> {
                    try (Readers spark = new Readers()) {
                        spark.copy(arena.sparkCopy(List.of(table), predicates, 1));
                    }
                })
                .run(0, 3);
        try (Readers spark = new Readers()) {
            requireEqual(spark, table, rows);
        }
    }

    void scale() throws Exception {
        System.out.println("\nGrowth, from a cold command in a 1 GB heap");
        Path kafka = arena.directory().resolve("embedded");
        Arena.remove(lake);
        Map<Integer, String> tables = new LinkedHashMap<>();
        for (int copies : List.of(1, 3, 10)) {
            String table = copies == 1 ? LINEITEM : data.lineitemTimes(copies);
            tables.put(copies, table);
            Cli cli =
                    Cli.start(Map.of("JAVA_OPTS", "-Xmx1g"), "run", job("scale", table), "--json", "--data-dir", kafka);
            long peak = 0;
            while (!cli.process().waitFor(250, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, Checkout.sizeOf(kafka));
            }
            TableReport report =
                    Arena.requireSuccess(cli.finish()).run().tables().get(0);
            System.out.printf(
                    Locale.ROOT,
                    "  %,11d rows  copied in %6.1f s  %,6d MB written  Kafka's peak %,d MB%n",
                    report.rowsWritten(),
                    report.durationMs() / 1000.0,
                    report.bytesWritten() / 1_000_000,
                    peak / 1_000_000);
        }
        try (Readers spark = new Readers()) {
            List<BigDecimal> once = digest(spark, LINEITEM);
            tables.forEach((copies, table) -> Arena.require(
                    digest(spark, table)
                            .equals(once.stream()
                                    .map(sum -> sum.multiply(BigDecimal.valueOf(copies)))
                                    .toList()),
                    table));
        }
    }

    private Path job(String name, String from) throws IOException {
        return arena.job(name, "- from: " + from);
    }

    private void requireEqual(Readers spark, String table, long rows) {
        Arena.requireEqual(
                spark, lake.resolve(table.replace('.', '/')), sparkLake.resolve(table.replace('.', '/')), rows);
    }

    private List<BigDecimal> digest(Readers spark, String table) {
        return Arena.digest(spark, lake.resolve(table.replace('.', '/')));
    }
}
