package io.lakeferry.benchmark;

import static java.util.stream.Collectors.joining;

import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Each contender finds the changed rows in the source by their watermark, and merges them into its own copy of the table. */
final class MergeWorkloads {
    private static final String MERGE =
            ", read: watermark, watermark: modified, write: merge, key: [orderkey, linenumber]";
    private static final List<String> MODES = List.of("rewriting", "vectors");
    private static final long CHANGES = 60_000;
    private static final int IDLE_TABLES = 100;
    /** Enough for each table to have a checkpoint. */
    private static final int EARLIER_RUNS = 12;

    private final Arena arena;
    private final Postgres database;
    private int sparkCopies;
    private Path sparkTable;

    MergeWorkloads(Arena arena) {
        this.arena = arena;
        this.database = arena.data().database();
        this.sparkTable = arena.sparkLake();
    }

    private Path base(String owner, String mode) {
        return arena.directory().resolve("base").resolve(owner).resolve(mode);
    }

    private void writeJobs(String table) throws IOException {
        Arena.remove(arena.lake());
        for (String mode : MODES) {
            arena.job(
                    mode,
                    "- {from: " + table + ", to: " + mode + MERGE
                            + (mode.equals("vectors") ? ", deletionVectors: true}" : "}"));
        }
    }

    private void loadBoth(Cluster cluster, Readers spark, String table) throws IOException {
        spark.copy(arena.sparkCopy(List.of(table), arena.data().ranges(table, Arena.CORES), 1));
        for (String mode : MODES) {
            Arena.run(cluster, mode);
            Arena.replace(base("lakeferry", mode), arena.lake().resolve(mode));
            Arena.replace(base("spark", mode), arena.sparkLake().resolve(table));
        }
        spark.sql("ALTER TABLE " + Readers.table(base("spark", "vectors"))
                + " SET TBLPROPERTIES (delta.enableDeletionVectors = true)");
    }

    /** Changes the rows, and returns the condition by which Spark finds them. */
    private String change(String table, String rows) {
        String last = database.value("SELECT max(modified) FROM " + table);
        database.execute(
                "UPDATE " + table + " SET quantity = quantity + 1, modified = timestamp '" + last
                        + "' + (1 + random()) * interval '1 minute' WHERE " + rows,
                "VACUUM ANALYZE " + table,
                "CHECKPOINT");
        return "modified > ''" + last + "''";
    }

    void scattered() throws Exception {
        race("scattered over", 1, "(orderkey / 3 * 4 + linenumber) % 100 = 1");
    }

    /** Every fifth of the newest 300,000 rows, in a table and in one of three times its size. */
    void recent() throws Exception {
        for (int copies : List.of(1, 3)) {
            race(
                    "among the newest of",
                    copies,
                    "orderkey > " + (copies * SampleData.LINEITEM_ROWS - 5 * CHANGES) / 4 * 3
                            + " AND (orderkey / 3 * 4 + linenumber) % 5 = 1");
        }
    }

    private void race(String where, int copies, String rows) throws Exception {
        String table = arena.data().changingLineitem(copies);
        writeJobs(table);
        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            loadBoth(cluster, spark, table);
            String changed = change(table, rows);
            Arena.require(
                    database.value("SELECT count(*) FROM " + table + " WHERE " + changed.replace("''", "'"))
                            .equals(Long.toString(CHANGES)),
                    "the number of changes");
            for (String mode : MODES) {
                new Race("60,000 changes " + where + " " + 6 * copies + " million rows, " + mode + ", warm")
                        .add(
                                "Lakeferry",
                                () -> Arena.replace(arena.lake().resolve(mode), base("lakeferry", mode)),
                                () -> Arena.run(cluster, mode))
                        .add(
                                "Spark",
                                () -> restoreForSpark(spark, mode),
                                () -> mergeInSpark(
                                        spark,
                                        "dbtable '(SELECT * FROM " + table + " WHERE " + changed + ") AS changes'",
                                        "/*+ BROADCAST(changes) */"))
                        .run(2, 5);
                Arena.requireEqual(spark, arena.lake().resolve(mode), sparkTable, copies * SampleData.LINEITEM_ROWS);
            }
        }
    }

    /** In a new folder each time, as Spark caches logs; it reads this one's before the clock starts. */
    private void restoreForSpark(Readers spark, String mode) throws IOException {
        Arena.remove(sparkTable);
        sparkTable = arena.directory().resolve("spark-" + sparkCopies++);
        Arena.replace(sparkTable, base("spark", mode));
        spark.sql("SELECT * FROM " + Readers.table(sparkTable) + " WHERE orderkey = 0");
    }

    private void mergeInSpark(Readers spark, String source, String hint) {
        spark.sql("CREATE OR REPLACE TEMPORARY VIEW changes USING jdbc OPTIONS (" + source
                + arena.sparkOptions().entrySet().stream()
                        .map(option -> ", " + option.getKey() + " '" + option.getValue() + "'")
                        .collect(joining())
                + ")");
        spark.sql(
                "MERGE INTO " + Readers.table(sparkTable) + " AS t USING (SELECT " + hint + " * FROM changes) AS s"
                        + " ON t.orderkey = s.orderkey AND t.linenumber = s.linenumber WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    }

    void everyRow() throws Exception {
        String table = arena.data().changingLineitem(1);
        String mode = MODES.get(0);
        writeJobs(table);
        try (Readers spark = new Readers()) {
            try (Cluster cluster = arena.cluster()) {
                loadBoth(cluster, spark, table);
            }
            change(table, "true");
            Cli.call("--help");
            new Race("6 million changed rows: a cold command in a 1 GB heap, beside a running Spark in 6 GB")
                    .add(
                            "Lakeferry",
                            () -> Arena.replace(arena.lake().resolve(mode), base("lakeferry", mode)),
                            () -> Arena.requireSuccess(Cli.start(
                                            Map.of("JAVA_OPTS", "-Xmx1g"),
                                            "run",
                                            arena.directory().resolve(mode + ".yaml"))
                                    .finish()))
                    .add(
                            "Spark",
                            () -> restoreForSpark(spark, mode),
                            () -> mergeInSpark(
                                    spark,
                                    "dbtable '" + table + "', partitionColumn 'orderkey', lowerBound '0', upperBound '"
                                            + SampleData.LINEITEM_ROWS / 4 * 3 + "', numPartitions '" + Arena.CORES
                                            + "'",
                                    ""))
                    .run(0, 3);
            Arena.requireEqual(spark, arena.lake().resolve(mode), sparkTable, SampleData.LINEITEM_ROWS);
        }
    }

    void idle() throws Exception {
        List<String> tables = arena.data().tablesIn("idle", IDLE_TABLES);
        Arena.remove(arena.lake());
        arena.job("idle", "- {from: idle.*" + MERGE + "}");
        try (Cluster cluster = arena.cluster()) {
            Arena.run(cluster, "idle");
            new Race("100 tables with one changed row each, warm")
                    .add(
                            "Lakeferry",
                            () -> database.execute(tables.stream()
                                    .map(table -> "UPDATE " + table
                                            + " SET modified = modified + interval '1 day' WHERE modified = (SELECT min(modified) FROM "
                                            + table + ")")
                                    .toArray(String[]::new)),
                            () -> Arena.run(cluster, "idle"))
                    .run(EARLIER_RUNS - 5, 5);
            new Race("100 tables with no change, warm")
                    .add("Lakeferry", () -> {}, () -> Arena.run(cluster, "idle"))
                    .run(2, 9);
        }
        Arena.requireSuccess(Cli.call("verify", arena.directory().resolve("idle.yaml")));
    }
}
