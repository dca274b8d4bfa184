package io.lakeferry.benchmark;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.ReaderRequest;
import io.lakeferry.fixture.Readers;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** The folders, servers and checks that all workloads share. */
record Arena(SampleData data, Path directory) {
    static final int CORES = Runtime.getRuntime().availableProcessors();
    static final String ROW_HASH = "cast(xxhash64(*) AS decimal(38))";

    Path lake() {
        return directory.resolve("lake");
    }

    Path sparkLake() {
        return directory.resolve("spark");
    }

    Path job(String name, String tables) throws IOException {
        return data.database().writeJob(directory, name, tables);
    }

    /** It knows the jobs that have been written so far. */
    Cluster cluster() throws IOException {
        remove(directory.resolve("kafka"));
        return new Cluster(directory, Map.of());
    }

    static void run(Cluster cluster, String job) {
        StatusEvent.RunChanged end = cluster.awaitEnd(cluster.request(job));
        require(end.status() == Status.SUCCEEDED, end.toString());
    }

    static Cli.Outcome requireSuccess(Cli.Outcome outcome) {
        require(outcome.exitCode() == 0, outcome.err());
        return outcome;
    }

    /** Spark knows MariaDB only as MySQL. */
    static Map<String, String> login(TestDatabase database) {
        Endpoint endpoint = database.endpoint();
        boolean mariaDb = endpoint.url().startsWith("jdbc:mariadb:");
        return Map.of(
                "url",
                mariaDb
                        ? endpoint.url().replace("jdbc:mariadb:", "jdbc:mysql:").replace("-07:00", "+00:00")
                                + "&permitMysqlScheme"
                        : endpoint.url(),
                "user",
                requireNonNull(endpoint.user()),
                "password",
                requireNonNull(endpoint.password()),
                "driver",
                mariaDb
                        ? "org.mariadb.jdbc.Driver"
                        : database instanceof SqlServer
                                ? "com.microsoft.sqlserver.jdbc.SQLServerDriver"
                                : "org.postgresql.Driver");
    }

    /** prepareThreshold=-1 makes the driver fetch in binary from the first statement on. */
    Map<String, String> sparkOptions() {
        return Map.of(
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
    }

    ReaderRequest.Copy sparkCopy(List<String> tables, List<String> predicates, int threads) {
        return new ReaderRequest.Copy(
                sparkOptions(), tables, predicates, sparkLake().toString(), null, threads);
    }

    static void requireEqual(Readers spark, Path ours, Path theirs, long rows) {
        List<BigDecimal> digest = digest(spark, ours);
        require(digest.get(0).longValueExact() == rows && digest.equals(digest(spark, theirs)), ours.toString());
        System.out.printf(
                Locale.ROOT,
                "  equal results; Lakeferry's table has %.2f MB, Spark's %.2f MB%n",
                Checkout.sizeOf(ours) / 1e6,
                Checkout.sizeOf(theirs) / 1e6);
    }

    /** The number of rows, and the sum of their hashes. */
    static List<BigDecimal> digest(Readers spark, Path table) {
        return spark.sql("SELECT count(*), sum(" + ROW_HASH + ") FROM " + Readers.table(table)).get(0).stream()
                .map(BigDecimal::new)
                .toList();
    }

    static void require(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException("wrong result: " + what);
        }
    }

    static void remove(Path folder) throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
    }

    static void replace(Path folder, Path original) throws IOException {
        remove(folder);
        FileUtils.copyDirectory(original.toFile(), folder.toFile());
    }
}
