package io.lakeferry.benchmark;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.ReaderRequest;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** Every timed copy starts from an empty folder, and each workload ends by comparing what was written. */
final class Workloads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final String LINEITEM = "public.lineitem";

    private static final String ROW_HASH = "cast(xxhash64(*) AS decimal(38))";

    private final SampleData data;
    private final Path directory;
    private final Path lake;
    private final Path sparkLake;

    Workloads(SampleData data, Path directory) {
        this.data = data;
        this.directory = directory;
        this.lake = directory.resolve("lake");
        this.sparkLake = directory.resolve("spark");
    }

    void warm() throws Exception {
        job("lineitem", LINEITEM);
        try (Cluster cluster = cluster();
                Readers spark = new Readers()) {
            new Race("6 million rows, warm")
                    .add("Lakeferry", () -> remove(lake), () -> run(cluster, "lineitem"))
                    .add(
                            "Spark",
                            () -> remove(sparkLake),
                            () -> spark.copy(sparkCopy(List.of(LINEITEM), data.lineitemRanges(CORES), 1)))
                    .add("bare COPY drain", () -> {}, () -> data.drainLineitem(CORES))
                    .run(2, 5);
            requireEqual(spark, LINEITEM, SampleData.LINEITEM_ROWS);
        }
    }

    void manyTables() throws Exception {
        List<String> tables = data.smallTables();
        job("small", "small.*");
        try (Cluster cluster = cluster();
                Readers spark = new Readers()) {
            new Race("200 tables of 1,000 rows, warm")
                    .add("Lakeferry", () -> remove(lake), () -> run(cluster, "small"))
                    .add(
                            "Spark",
                            () -> remove(sparkLake),
                            () -> spark.copy(sparkCopy(tables, List.of("true"), 2 * CORES)))
                    .run(2, 3);
            // Opening 400 logs would take Spark longer than the race; every file there is from the one commit.
            String digests =
                    "SELECT name, count(*), sum(hash) FROM (SELECT split_part(_metadata.file_path, '/', -2) AS name, "
                            + ROW_HASH + " AS hash FROM parquet.`%s/small/*/*.parquet`) GROUP BY name ORDER BY name";
            List<List<String>> ours = spark.sql(digests.replace("%s", lake.toString()));
            require(
                    ours.size() == tables.size() && ours.equals(spark.sql(digests.replace("%s", sparkLake.toString()))),
                    "small.*");
            requireEqual(spark, tables.get(0), SampleData.SMALL_ROWS);
        }
    }

    void cold() throws Exception {
        raceCold("6 million rows, from a cold command", LINEITEM, data.lineitemRanges(CORES), SampleData.LINEITEM_ROWS);
    }

    void tiny() throws Exception {
        raceCold(
                "One table of 1,000 rows, from a cold command",
                data.smallTables().get(0),
                List.of("true"),
                SampleData.SMALL_ROWS);
    }

    private void raceCold(String title, String table, List<String> predicates, long rows) throws Exception {
        Path job = job("cold", table);
        Cli.call("--help");
        new Race(title)
                .add("Lakeferry", () -> remove(lake), () -> requireSuccess(Cli.call("run", job)))
                .add("Spark", () -> remove(sparkLake), () -> {
                    try (Readers spark = new Readers()) {
                        spark.copy(sparkCopy(List.of(table), predicates, 1));
                    }
                })
                .run(0, 3);
        try (Readers spark = new Readers()) {
            requireEqual(spark, table, rows);
        }
    }

    void scale() throws Exception {
        System.out.println("\nGrowth, from a cold command in a 1 GB heap");
        Path kafka = directory.resolve("embedded");
        remove(lake);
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
            TableReport report = requireSuccess(cli.finish()).run().tables().get(0);
            System.out.printf(
                    Locale.ROOT,
                    "  %,11d rows  copied in %6.1f s  %,6d MB written  Kafka's peak %,d MB%n",
                    report.rowsWritten(),
                    report.durationMs() / 1000.0,
                    report.bytesWritten() / 1_000_000,
                    peak / 1_000_000);
        }
        try (Readers spark = new Readers()) {
            List<BigDecimal> once = digest(spark, lake, LINEITEM);
            tables.forEach((copies, table) -> require(
                    digest(spark, lake, table)
                            .equals(once.stream()
                                    .map(sum -> sum.multiply(BigDecimal.valueOf(copies)))
                                    .toList()),
                    table));
        }
    }

    private Path job(String name, String from) throws IOException {
        return data.database().writeJob(directory, name, "- from: " + from);
    }

    private Cluster cluster() throws IOException {
        remove(directory.resolve("kafka"));
        return new Cluster(directory, Map.of());
    }

    private static void run(Cluster cluster, String job) {
        StatusEvent.RunChanged end = cluster.awaitEnd(cluster.request(job));
        require(end.status() == Status.SUCCEEDED, end.toString());
    }

    private static Cli.Outcome requireSuccess(Cli.Outcome outcome) {
        require(outcome.exitCode() == 0, outcome.err());
        return outcome;
    }

    /** prepareThreshold=-1 makes the driver fetch in binary from the first statement on. */
    private ReaderRequest.Copy sparkCopy(List<String> tables, List<String> predicates, int threads) {
        Map<String, String> options = Map.of(
                "url",
                data.database().url(),
                "user",
                Postgres.USER,
                "password",
                Postgres.PASSWORD,
                "driver",
                "org.postgresql.Driver",
                "fetchsize",
                "10000",
                "prepareThreshold",
                "-1");
        return new ReaderRequest.Copy(options, tables, predicates, sparkLake.toString(), threads);
    }

    private void requireEqual(Readers spark, String table, long rows) {
        List<BigDecimal> ours = digest(spark, lake, table);
        require(ours.get(0).longValueExact() == rows && ours.equals(digest(spark, sparkLake, table)), table);
        System.out.printf(
                Locale.ROOT,
                "  equal results; Lakeferry wrote %.2f MB, Spark %.2f MB%n",
                Checkout.sizeOf(lake) / 1e6,
                Checkout.sizeOf(sparkLake) / 1e6);
    }

    /** The number of rows, and the sum of their hashes. */
    private static List<BigDecimal> digest(Readers spark, Path root, String table) {
        return spark
                .sql("SELECT count(*), sum(" + ROW_HASH + ") FROM "
                        + Readers.table(root.resolve(table.replace('.', '/'))))
                .get(0)
                .stream()
                .map(BigDecimal::new)
                .toList();
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException("wrong result: " + what);
        }
    }

    static void remove(Path folder) throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
    }
}
