package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.debezium.config.Configuration;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mariadb.MariaDbConnectorTask;
import io.debezium.connector.mariadb.MariaDbOffsetContext;
import io.debezium.connector.mariadb.MariaDbPartition;
import io.debezium.connector.mysql.MySqlConnectorTask;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.connect.connector.Task;

/**
 * Debezium's two connectors, with a {@link BinlogTap} as their client. Debezium offers no setting for that, and its own client
 * turns zero dates into NULL and passes over the statements that it cannot follow.
 */
public final class TappedConnectors {
    private record Expected(BinlogTap tap, CompletableFuture<Void> installed) {}

    /** By the engine's name, as Debezium creates these classes itself. */
    private static final Map<String, Expected> EXPECTED = new ConcurrentHashMap<>();

    private TappedConnectors() {}

    static void expect(String engine, BinlogTap tap) {
        EXPECTED.put(engine, new Expected(tap, new CompletableFuture<>()));
    }

    static void forget(String engine) {
        EXPECTED.remove(engine);
    }

    private static <T> T install(Configuration settings, T coordinator) {
        Expected expected = requireNonNull(EXPECTED.get(settings.getString("topic.prefix")));
        try {
            Object factory = field(ChangeEventSourceCoordinator.class, "changeEventSourceFactory")
                    .get(coordinator);
            field(factory.getClass(), "binaryLogClient").set(factory, expected.tap());
            expected.installed().complete(null);
        } catch (ReflectiveOperationException e) {
            expected.installed().completeExceptionally(e);
        }
        return coordinator;
    }

    private static java.lang.reflect.Field field(Class<?> type, String name) throws NoSuchFieldException {
        java.lang.reflect.Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    public static final class MariaDb extends MariaDbConnector {
        @Override
        public Class<? extends Task> taskClass() {
            return MariaDbTask.class;
        }
    }

    public static final class MariaDbTask extends MariaDbConnectorTask {
        @Override
        protected ChangeEventSourceCoordinator<MariaDbPartition, MariaDbOffsetContext> start(Configuration settings) {
            return install(settings, super.start(settings));
        }
    }

    public static final class MySql extends io.debezium.connector.mysql.MySqlConnector {
        @Override
        public Class<? extends Task> taskClass() {
            return MySqlTask.class;
        }
    }

    public static final class MySqlTask extends MySqlConnectorTask {
        @Override
        public ChangeEventSourceCoordinator<MySqlPartition, MySqlOffsetContext> start(Configuration settings) {
            return install(settings, super.start(settings));
        }
    }

    /** Stores nothing: each table's position has its columns. Recovering comes before the stream, and so holds that back for the tap. */
    public static final class History extends AbstractSchemaHistory {
        @Override
        public void recover(Map<Map<String, ?>, Map<String, ?>> offsets, Tables tables, DdlParser parser) {
            Expected expected = requireNonNull(
                    EXPECTED.get((String) offsets.keySet().iterator().next().get("server")));
            expected.installed().join();
            expected.tap().events().useSchema(tables, parser);
        }

        @Override
        protected void storeRecord(HistoryRecord record) {}

        @Override
        protected void recoverRecords(Consumer<HistoryRecord> records) {}

        @Override
        public boolean exists() {
            return true;
        }

        @Override
        public boolean storageExists() {
            return true;
        }
    }
}
