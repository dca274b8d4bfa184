package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.connector.debezium.EngineSettings;
import io.lakeferry.connector.debezium.LogEngine;
import io.lakeferry.connector.debezium.RawValues;
import io.lakeferry.connector.debezium.RecordReader;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;

/** Follows the binary log as a replica does. */
final class BinlogReading implements ChangeLog.Reading {
    /** Replicas that share an id would throw each other out. */
    private static final long FIRST_SERVER_ID = 1L << 30;

    private final Database database;
    private final String name;
    private final LogEngine engine;

    BinlogReading(
            Database database, boolean mariaDb, Binlog start, Map<TableName, LogPosition> tables, LogListener listener)
            throws SQLException {
        if (!mariaDb) {
            // Debezium's driver for MySQL cannot read its own settings in Turkish.
            Locale.setDefault(Locale.ROOT);
        }
        Endpoint endpoint = database.endpoint();
        Configuration url =
                requireNonNull(Configuration.parse(database.dialect().url(endpoint)));
        HostAddress server = url.addresses().get(0);
        String user = requireNonNullElse(endpoint.user(), url.user());
        String password = requireNonNullElse(endpoint.password(), requireNonNullElse(url.password(), ""));
        EngineSettings settings = new EngineSettings(
                        mariaDb ? TappedConnectors.MariaDb.class : TappedConnectors.MySql.class,
                        Values.class,
                        Map.of("file", start.file(), "pos", start.offset()))
                .withTables(Stream.concat(tables.keySet().stream(), Stream.of(Signals.TABLE)))
                .with("database.hostname", server.host)
                .with("database.port", server.port)
                .with("database.user", user)
                .with("database.password", password)
                .with("database.server.id", ThreadLocalRandom.current().nextLong(FIRST_SERVER_ID, 2 * FIRST_SERVER_ID))
                .with("database.ssl.mode", sslMode(url, mariaDb))
                .with("database.ssl.truststore", url.trustStore())
                .with("database.ssl.truststore.password", url.trustStorePassword())
                .with("database.ssl.keystore", url.keyStore())
                .with("database.ssl.keystore.password", url.keyStorePassword())
                .with("driver.serverSslCert", url.serverSslCert())
                .with("driver.allowPublicKeyRetrieval", url.allowPublicKeyRetrieval())
                .with(mariaDb ? "database.timezone" : "database.connectionTimeZone", mariaDb ? "disable" : "UTC")
                .with("gtid.ignore.on.recovery", true)
                .with("connect.keep.alive", false)
                .with("binlog.net.write.timeout", 3600)
                .with("schema.history.internal", TappedConnectors.History.class.getName());
        this.database = database;
        this.name = settings.name();
        TappedConnectors.expect(
                name,
                new BinlogTap(server.host, server.port, user, password, new BinlogEvents(start, tables), listener));
        this.engine = new LogEngine(database, settings, new Rows(listener));
    }

    private static String sslMode(Configuration url, boolean mariaDb) {
        return switch (url.sslMode()) {
            case DISABLE -> mariaDb ? "disable" : "disabled";
            case TRUST -> mariaDb ? "trust" : "required";
            case VERIFY_CA -> mariaDb ? "verify-ca" : "verify_ca";
            case VERIFY_FULL -> mariaDb ? "verify-full" : "verify_identity";
        };
    }

    @Override
    public String mark(boolean patient, Cancellation cancellation) {
        return database.inTransaction(
                cancellation, connection -> Binlog.end(connection).at());
    }

    @Override
    public void close() {
        engine.close();
        TappedConnectors.forget(name);
    }

    /** {@link RawCells} has left nothing to convert. */
    public static final class Values extends RawValues {
        @Override
        protected byte[] bytes(Object value) {
            return value instanceof byte[] bytes ? bytes : Change.UNREADABLE;
        }
    }

    private static final class Rows extends RecordReader {
        Rows(LogListener listener) {
            super(listener);
        }

        @Override
        protected TableName table(Struct source) {
            return new TableName(source.getString("db"), source.getString("table"));
        }

        @Override
        protected void onChange(TableName table, Change change, Struct envelope) {
            if (table.equals(Signals.TABLE)) {
                Signals.deliver(requireNonNull(change.after()), listener);
            } else {
                listener.change(table, change);
            }
        }
    }
}
