package io.lakeferry.benchmark;

import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.SqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the named workloads, or all, and prints the medians. */
public final class Benchmark {
    private static final List<String> WORKLOADS = List.of(
            "warm",
            "tables",
            "cold",
            "tiny",
            "scale",
            "scattered",
            "recent",
            "everything",
            "idle",
            "into-postgresql",
            "into-mariadb",
            "into-sqlserver",
            "from-mariadb",
            "from-sqlserver",
            "csv",
            "changes",
            "continuous",
            "services",
            "serve");

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        List<String> chosen = arguments.length == 0
                ? WORKLOADS.stream()
                        .filter(name -> SqlServer.isAvailable() || !name.endsWith("sqlserver"))
                        .toList()
                : List.of(arguments);
        if (!WORKLOADS.containsAll(chosen)) {
            System.err.println("The workloads are " + String.join(", ", WORKLOADS) + ".");
            System.exit(2);
        }
        Path directory = Files.createTempDirectory(Checkout.HOME.resolve("benchmark/target"), "run-");
        int exitCode = 0;
        try {
            Arena arena = new Arena(new SampleData(Postgres.newDatabase()), directory);
            CopyWorkloads copies = new CopyWorkloads(arena);
            MergeWorkloads merges = new MergeWorkloads(arena);
            DatabaseWorkloads databases = new DatabaseWorkloads(arena);
            for (String workload : chosen) {
                switch (workload) {
                    case "warm" -> copies.warm();
                    case "tables" -> copies.manyTables();
                    case "cold" -> copies.cold();
                    case "tiny" -> copies.tiny();
                    case "scale" -> copies.scale();
                    case "scattered" -> merges.scattered();
                    case "recent" -> merges.recent();
                    case "everything" -> merges.everyRow();
                    case "into-postgresql" ->
                        databases.into("PostgreSQL", Postgres.newDatabase(), Map.of("reWriteBatchedInserts", "true"));
                    case "into-mariadb" ->
                        databases.into("MariaDB", MariaDb.newDatabase(), Map.of("useBulkStmts", "true"));
                    case "into-sqlserver" ->
                        databases.into(
                                "SQL Server",
                                SqlServer.newDatabase(),

                                // Babelfish would store dates that come as text unconverted, and so garbled.
                                Map.of(
                                        "useBulkCopyForBatchInsert",
                                        "true",
                                        "preferTimestampNTZ",
                                        "true",
                                        "sendTemporalDataTypesAsStringForBulkCopy",
                                        "false"));
                    case "from-mariadb" -> databases.outOf("MariaDB", MariaDb.newDatabase());
                    case "from-sqlserver" -> databases.outOf("SQL Server", SqlServer.newDatabase());
                    case "changes" -> new LogWorkloads(directory).drain();
                    case "continuous" -> new LogWorkloads(directory).continuous();
                    case "services" -> new ServerWorkloads(directory).apart();
                    case "serve" -> new ServerWorkloads(directory).inOneProcess();
                    case "csv" -> new FileWorkloads(arena).csv();
                    default -> merges.idle();
                }
            }
            Arena.remove(directory);
        } catch (Exception e) {
            e.printStackTrace(System.err);
            exitCode = 1;
        }
        System.exit(exitCode);
    }
}
