package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.debezium.EngineSettings;
import io.lakeferry.connector.debezium.LogEngine;
import io.lakeferry.connector.debezium.RecordReader;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Waiting;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Follows the change tables. They show no end of a transaction but the start of the next, or that there is nothing more. */
final class CaptureReading implements ChangeLog.Reading {
    /** Azure SQL captures every 20 seconds. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Pattern ADDRESS =
            Pattern.compile("jdbc:sqlserver://([^\\\\:;]*)(?:\\\\([^:;]*))?(?::(\\d+))?");
    private static final Pattern OPTION = Pattern.compile(";\\s*(\\w+)\\s*=\\s*(?:\\{((?:[^}]|}})*+)}|([^;]*))");

    private final Database database;
    private final Set<TableName> tables;
    private final String start;
    private final Transactions transactions;
    private final LogEngine engine;

    CaptureReading(Database database, String catalogue, Map<TableName, LogPosition> tables, LogListener listener) {
        // Debezium takes times as java.sql values, in which the JVM's zone would move those that it lacks.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        this.database = database;
        this.tables = tables.keySet();
        this.start = EngineSettings.earliest(tables);
        this.transactions = new Transactions(database, listener, start);
        // A capture instance never changes its columns, so their history can be read anew each time.
        EngineSettings settings = new EngineSettings(
                        io.debezium.connector.sqlserver.SqlServerConnector.class,
                        LogValues.class,
                        Map.of(
                                "commit_lsn",
                                start.substring(0, 8) + ":" + start.substring(8, 16) + ":" + start.substring(16),
                                "change_lsn",
                                "NULL",
                                "event_serial_no",
                                0))
                .withTables(this.tables.stream())
                .with("database.names", catalogue)
                .with("snapshot.mode", "recovery")
                .with("snapshot.isolation.mode", "read_committed")
                .with("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory")
                .with("schema.history.internal.store.only.captured.tables.ddl", true)
                .with("poll.interval.ms", 200)
                .with("heartbeat.interval.ms", 100)
                .with("max.iteration.transactions", 0);
        this.engine = new LogEngine(database, connect(settings, database), transactions);
    }

    private static EngineSettings connect(EngineSettings settings, Database database) {
        Endpoint endpoint = database.endpoint();
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.putAll(database.dialect().connectionProperties(endpoint, Database.Use.READ));
        OPTION.matcher(endpoint.url())
                .results()
                .forEach(option -> options.put(
                        option.group(1),
                        option.group(2) == null
                                ? option.group(3).strip()
                                : option.group(2).replace("}}", "}")));
        MatchResult address =
                ADDRESS.matcher(endpoint.url()).results().findFirst().orElseThrow();
        settings.with("database.hostname", address.group(1).isEmpty() ? options.get("serverName") : address.group(1))
                .with("database.instance", address.group(2) == null ? options.get("instanceName") : address.group(2))
                .with(
                        "database.port",
                        address.group(3) == null
                                ? options.getOrDefault("portNumber", options.get("port"))
                                : address.group(3))
                .with("database.user", endpoint.user() == null ? options.get("user") : endpoint.user())
                .with("database.password", endpoint.password() == null ? options.get("password") : endpoint.password());
        List.of("serverName", "instanceName", "portNumber", "port", "user", "password", "databaseName", "database")
                .forEach(options::remove);
        options.forEach((name, value) -> settings.with("driver." + name, value));
        return settings;
    }

    /** A scan that finds nothing extends the session before it. */
    static boolean hasScannedSince(Connection connection, String time) throws SQLException {
        return Statements.exists(
                connection,
                "SELECT 1 AS one FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 AND end_time > " + time
                        + " AND (start_time > " + time + " OR empty_scan_count > 0)");
    }

    /** Returns once the capture job has looked at the log after this call. */
    static void awaitCapture(Connection connection, Cancellation cancellation) throws SQLException {
        String now = "CAST("
                + SqlText.quote(Statements.text(connection, "SELECT CONVERT(varchar(23), GETDATE(), 126)")
                        .orElseThrow())
                + " AS datetime)";
        boolean scanned = Waiting.until(
                () -> {
                    connection.rollback();
                    return hasScannedSince(connection, now);
                },
                PATIENCE,
                cancellation);
        if (!scanned) {
            throw ErrorCode.SOURCE_NOT_PREPARED.exception(
                    "the source's capture job has not caught up within " + PATIENCE.toMinutes() + " minutes",
                    "Check that SQL Server Agent and the capture job are running.");
        }
    }

    @Override
    public String mark(boolean patient, Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            if (patient) {
                awaitCapture(connection, cancellation);
            }
            String end = CaptureInstance.position(connection, CaptureLog.END);
            String lastChange = start;
            for (TableName table : tables) {
                List<CaptureInstance> instances = CaptureInstance.of(connection, table);
                for (int index = 0; index < instances.size(); index++) {
                    // From its start on, the newer instance stands for both.
                    String found = CaptureInstance.position(
                            connection,
                            "SELECT max([__$start_lsn]) FROM "
                                    + instances.get(index).table() + " WHERE [__$start_lsn] <= 0x" + end
                                    + (index + 1 < instances.size()
                                            ? " AND [__$start_lsn] < 0x"
                                                    + instances.get(index + 1).start()
                                            : ""));
                    lastChange = found.compareTo(lastChange) > 0 ? found : lastChange;
                }
            }
            transactions.expect(lastChange, end);
            return end;
        });
    }

    @Override
    public void close() {
        engine.close();
    }

    private static final class Transactions extends RecordReader {
        private final Database database;
        private String committed;
        private @Nullable String open;
        private Instant time = Instant.EPOCH;
        private boolean afterChange;
        /** Between these two, no followed table has a change. */
        private volatile @Nullable Quiet quiet;

        private record Quiet(String from, String to) {}

        Transactions(Database database, LogListener listener, String start) {
            super(listener);
            this.database = database;
            this.committed = start;
        }

        void expect(String lastChange, String end) {
            quiet = new Quiet(lastChange, end);
        }

        @Override
        protected void onChange(TableName table, Change change, Struct envelope) {
            Struct source = envelope.getStruct("source");
            String at = source.getString("commit_lsn").replace(":", "");
            if (!at.equals(open)) {
                commit();
            }
            open = at;
            time = (Instant) Scalar.TIMESTAMP.decode(source.getInt64("ts_us"));
            afterChange = true;
            new CapturedTexts(
                            database, table, at, source.getString("change_lsn").replace(":", ""))
                    .check(change);
            listener.change(table, change);
        }

        /** A heartbeat may follow any change. One that follows none comes between two polls, each of which is of whole transactions. */
        @Override
        protected void onOther(SourceRecord record) {
            if (!afterChange && record.topic().startsWith("__debezium-heartbeat")) {
                commit();
                Quiet known = quiet;
                if (known != null && committed.compareTo(known.from()) >= 0 && committed.compareTo(known.to()) < 0) {
                    committed = known.to();
                    listener.commit(committed, Instant.now(), 0);
                }
            }
            afterChange = false;
        }

        private void commit() {
            if (open != null) {
                listener.commit(open, time, 0);
                committed = open.compareTo(committed) > 0 ? open : committed;
                open = null;
            }
        }
    }
}
