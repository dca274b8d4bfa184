package io.lakeferry.benchmark;

import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Readers;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Locale;
import org.postgresql.PGConnection;

/** Files as a source. */
final class FileWorkloads {
    /** The types that Lakeferry finds by itself. */
    private static final String SCHEMA =
            "orderkey long, partkey long, suppkey long, linenumber long, quantity decimal(14,2), extendedprice decimal(14,2),"
                    + " discount decimal(14,2), tax decimal(14,2), returnflag string, linestatus string, shipdate date, commitdate date, receiptdate date,"
                    + " shipinstruct string, shipmode string, comment string, modified timestamp";

    private final Arena arena;

    FileWorkloads(Arena arena) {
        this.arena = arena;
    }

    /** Spark is given the types, which spares it the pass over the file that Lakeferry makes to find them. */
    void csv() throws Exception {
        Path file = Files.createDirectories(arena.directory().resolve("inbox")).resolve("lineitem.csv");
        try (Connection connection = arena.data().database().connect();
                OutputStream output = new BufferedOutputStream(Files.newOutputStream(file))) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY lineitem TO STDOUT (FORMAT csv, HEADER)", output);
        }
        Files.writeString(
                arena.directory().resolve("csv.yaml"),
                "{name: csv, source: {url: inbox}, destination: {url: lake}, tables: [{path: lineitem.csv, to: lineitem}]}");
        Path given = arena.sparkLake().resolve("given");

        try (Cluster cluster = arena.cluster();
                Readers spark = new Readers()) {
            new Race(String.format(
                            Locale.ROOT, "6 million rows in one CSV file of %d MB, warm", Files.size(file) / 1_000_000))
                    .add("Lakeferry", () -> Arena.remove(arena.lake()), () -> Arena.run(cluster, "csv"))
                    .add("Spark, types given", () -> Arena.remove(given), () -> load(spark, file, given))
                    .run(1, 3);
            Arena.requireEqual(spark, arena.lake().resolve("lineitem"), given, SampleData.LINEITEM_ROWS);
        }
    }

    private static void load(Readers spark, Path file, Path table) {
        spark.sql("CREATE OR REPLACE TEMPORARY VIEW file (" + SCHEMA + ") USING csv OPTIONS (path '" + file
                + "', header 'true')");
        spark.sql("CREATE TABLE " + Readers.table(table) + " USING delta AS SELECT * FROM file");
    }
}
