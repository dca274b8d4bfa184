package io.lakeferry.benchmark;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Cluster;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/** Follows PostgreSQL's log into a Delta table of six million rows. Of the changes, half are updates, and a quarter each inserts and deletes. */
final class LogWorkloads {
    private static final List<String> MODES = List.of("rewriting", "vectors");
    private static final int CHANGES = 1_000_000;
    private static final int CHANGES_PER_TRANSACTION = 100;
    private static final int CHANGES_PER_SECOND = 5000;
    private static final int SECONDS = 90;
    /** Steps through all orders, by a stride that has no factor in common with their number. Each order has four rows. */
    private static final String CHANGE = """
        CREATE FUNCTION change(first bigint, count integer) RETURNS void LANGUAGE sql AS $$
            UPDATE lineitem SET quantity = quantity + 1, modified = now() WHERE linenumber <= 2 AND orderkey = ANY (ARRAY(SELECT n * 700001 % 1500000 * 3 + 1 FROM generate_series(first, first + count - 1) AS n));
            WITH gone AS (DELETE FROM lineitem WHERE linenumber = 4 AND orderkey = ANY (ARRAY(SELECT n * 700001 % 1500000 * 3 + 1 FROM generate_series(first, first + count - 1) AS n)) RETURNING *)
            INSERT INTO lineitem SELECT orderkey + 4500000, partkey, suppkey, linenumber, quantity, extendedprice, discount, tax, returnflag, linestatus, shipdate, commitdate, receiptdate, shipinstruct, shipmode, comment, now() FROM gone
        $$""";

    private static final int CHANGES_PER_ORDER = 4;

    private final Arena arena;
    private final Postgres database;
    private long nextOrder;

    LogWorkloads(Path directory) throws IOException {
        this.arena =
                new Arena(new SampleData(Postgres.newLoggedDatabase()), Files.createTempDirectory(directory, "log-"));
        this.database = arena.data().database();
        database.execute("ALTER TABLE lineitem ADD PRIMARY KEY (orderkey, linenumber)", CHANGE);
    }

    private Path job(String mode, String more) throws IOException {
        return database.writeJob(
                arena.directory(),
                mode,
                "{url: ./lake}",
                more + "cdc: {slot: " + mode + "}\ntables: [{from: lineitem, to: " + mode
                        + ", read: cdc, deletionVectors: " + mode.equals("vectors") + "}]");
    }

    private void change(Statement statement, int changes) throws SQLException {
        statement.execute("SELECT change(" + nextOrder + ", " + changes / CHANGES_PER_ORDER + ")");
        nextOrder += changes / CHANGES_PER_ORDER;
    }

    private void copySlot(String from, String to) {
        Awaitility.await()
                .until(() -> database.rows("SELECT 1 FROM pg_replication_slots WHERE active")
                        .isEmpty());
        database.execute(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = '" + to + "'",
                "SELECT pg_copy_logical_replication_slot('" + from + "', '" + to + "')");
    }

    void drain() throws Exception {
        for (String mode : MODES) {
            job(mode, "");
        }
        try (Cluster cluster = arena.cluster()) {
            MODES.forEach(mode -> Arena.run(cluster, mode));
            race(cluster, CHANGES_PER_TRANSACTION, "in transactions of 100");
            race(cluster, CHANGES, "in one transaction");
        }
        for (String mode : MODES) {
            Arena.requireSuccess(Cli.call("verify", job(mode, "")));
        }
        database.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
        System.out.println("  both tables equal the source");
    }

    /** Each round starts from copies of the same slots and tables. */
    private void race(Cluster cluster, int perTransaction, String title) throws Exception {
        Race race = new Race("1 million changes " + title + ", warm, in heaps of 1 GB");
        race.add(
                "bare Debezium engine",
                () -> copySlot("base_vectors", "bare"),
                () -> BareEngine.drain(database, "bare", CHANGES));
        for (String mode : MODES) {
            Path base = arena.directory().resolve("base").resolve(mode);
            copySlot(mode, "base_" + mode);
            Arena.replace(base, arena.lake().resolve(mode));
            race.add(
                    "Lakeferry, " + mode,
                    () -> {
                        copySlot("base_" + mode, mode);
                        Arena.replace(arena.lake().resolve(mode), base);
                    },
                    () -> Arena.run(cluster, mode));
        }
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (int done = 0; done < CHANGES; done += perTransaction) {
                change(statement, perTransaction);
            }
        }
        database.execute("VACUUM lineitem", "CHECKPOINT");
        race.run(1, 3);
        // A slot lets go of old log only at a record that comes after its last acknowledgement.
        for (int turn = 0; turn < 2; turn++) {
            database.execute("CHECKPOINT");
            MODES.forEach(mode -> Arena.run(cluster, mode));
        }
    }

    private record Written(String at, long nanoseconds) {}

    void continuous() throws Exception {
        Path job = job("vectors", "schedule: {continuous: true}\n");
        Arena.requireSuccess(Cli.call("run", job, "--once"));
        Destination lake =
                DestinationConnector.find(new Endpoint("lake", arena.lake().toString(), null, null, "/"));
        Supplier<String> position =
                () -> requireNonNull(requireNonNull(lake.inspect(new TableName(null, "vectors"), TableSettings.DEFAULT)
                                        .bookmark())
                                .log())
                        .at();
        Queue<Written> written = new ConcurrentLinkedQueue<>();
        List<Double> delays = new ArrayList<>();
        Cli command = Cli.start(Map.of("JAVA_OPTS", "-Xmx1g"), "run", job);
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !database.rows("SELECT 1 FROM pg_replication_slots WHERE active")
                            .isEmpty());
            FutureTask<Double> writing = new FutureTask<>(() -> write(written));
            new Thread(writing).start();
            while (!writing.isDone() || !written.isEmpty()) {
                Arena.require(command.process().isAlive(), "the command ended");
                String at = position.get();
                while (!written.isEmpty() && written.element().at().compareTo(at) < 0) {
                    delays.add((System.nanoTime() - written.remove().nanoseconds()) / 1e9);
                }
                Thread.sleep(50);
            }
            Collections.sort(delays);
            System.out.printf(
                    Locale.ROOT,
                    "%n%.0f changes a second for %d s, with deletion vectors, in one process with a 1 GB heap%n  visible after: median %.2f s, 95%% %.2f s, all %.2f s%n",
                    writing.get(),
                    SECONDS,
                    delays.get(delays.size() / 2),
                    delays.get(delays.size() * 95 / 100),
                    delays.get(delays.size() - 1));
        } finally {
            command.process().destroyForcibly().waitFor();
        }
        Arena.requireSuccess(Cli.call("verify", job));
        Arena.requireSuccess(Cli.call("release", job));
        System.out.println("  the table equals the source");
    }

    /** Returns the rate that it kept. */
    private double write(Queue<Written> written) throws SQLException {
        long start = System.nanoTime();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {

            for (long done = 0; done < CHANGES_PER_SECOND * SECONDS; done += CHANGES_PER_TRANSACTION) {
                LockSupport.parkNanos(start + done * 1_000_000_000L / CHANGES_PER_SECOND - System.nanoTime());
                change(statement, CHANGES_PER_TRANSACTION);

                long committed = System.nanoTime();
                try (ResultSet end =
                        statement.executeQuery("SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint - 1")) {
                    end.next();
                    written.add(new Written(LogPosition.spell(end.getLong(1)), committed));
                }
            }
            // Other records may have followed the last commit, and the table's position must pass those too.
            change(statement, CHANGES_PER_TRANSACTION);
        }
        return CHANGES_PER_SECOND * SECONDS / ((System.nanoTime() - start) / 1e9);
    }
}
