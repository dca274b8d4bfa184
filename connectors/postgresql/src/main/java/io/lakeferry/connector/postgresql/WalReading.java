package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.debezium.EngineSettings;
import io.lakeferry.connector.debezium.LogEngine;
import io.lakeferry.connector.debezium.RecordReader;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.TableName;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Follows a slot. */
final class WalReading implements ChangeLog.Reading {
    private final Database database;
    private final LogEngine engine;

    WalReading(
            Database database,
            LogSettings settings,
            String slot,
            Map<TableName, LogPosition> tables,
            LogListener listener) {
        this.database = database;
        // With the position alone, Debezium starts there. With more, it would first search the log for a change to
        // resume at.
        EngineSettings engineSettings = new EngineSettings(
                        RawConnector.class,
                        RawConnector.Values.class,
                        Map.of("lsn", LogPosition.number(EngineSettings.earliest(tables))))
                .withTables(tables.keySet().stream())
                .with("plugin.name", "pgoutput")
                .with("slot.name", slot)
                .with("slot.max.retries", 1)
                .with("publication.name", settings.publication())
                .with("publication.autocreate.mode", "disabled")
                .with("provide.transaction.metadata", true)
                .with("lsn.flush.mode", "connector");
        this.engine = new LogEngine(database, connect(engineSettings, database.endpoint()), new Transactions(listener));
    }

    private static EngineSettings connect(EngineSettings settings, Endpoint endpoint) {
        Properties url = requireNonNull(org.postgresql.Driver.parseURL(endpoint.url(), null));
        // Debezium adds the port to the host; of several hosts, each but the last then needs its own.
        String[] hosts = ((String) url.remove("PGHOST")).split(",", -1);
        String[] ports = ((String) url.remove("PGPORT")).split(",", -1);
        settings.with(
                        "database.hostname",
                        IntStream.range(0, hosts.length)
                                .mapToObj(index -> hosts[index] + (index < hosts.length - 1 ? ":" + ports[index] : ""))
                                .collect(joining(",")))
                .with("database.port", ports[ports.length - 1])
                .with("database.dbname", URLEncoder.encode((String) url.remove("PGDBNAME"), UTF_8))
                .with("database.user", endpoint.user())
                .with("database.password", endpoint.password());
        url.stringPropertyNames().forEach(name -> settings.with("database." + name, url.getProperty(name)));
        return settings;
    }

    /** The server sends nothing for other tables' changes, so a transaction of our own, which writes no table, marks the end. */
    @Override
    public String mark(boolean patient, Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            Statements.execute(connection, "SET LOCAL synchronous_commit = local");
            long at = Statements.number(
                    connection, "SELECT (pg_logical_emit_message(true, 'lakeferry', '') - '0/0')::bigint");
            connection.commit();
            return LogPosition.spell(at);
        });
    }

    @Override
    public void acknowledge(String at) {
        engine.acknowledge(Map.of("lsn", LogPosition.number(at), "lsn_commit", LogPosition.number(at)));
    }

    @Override
    public void close() {
        engine.close();
    }

    private static final class Transactions extends RecordReader {
        Transactions(LogListener listener) {
            super(listener);
        }

        @Override
        protected void onOther(SourceRecord record) {
            if (record.value() instanceof Struct note
                    && note.schema().field("status") != null
                    && note.getString("status").equals("END")) {
                Map<String, ?> offset = record.sourceOffset();
                listener.commit(
                        LogPosition.spell(number(offset, "lsn_commit")),
                        (Instant) Scalar.TIMESTAMP.decode(number(offset, "ts_usec")),
                        (int) number(offset, "txId"));
            }
        }

        private static long number(Map<String, ?> offset, String key) {
            return (Long) requireNonNull(offset.get(key));
        }
    }
}
