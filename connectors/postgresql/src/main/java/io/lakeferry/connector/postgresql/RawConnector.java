package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.jdbc.JdbcConnection;
import io.lakeferry.connector.debezium.RawValues;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.source.Change;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.kafka.connect.connector.Task;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/**
 * Debezium's connector, told that every column is text. It would otherwise parse each value before any converter sees it,
 * and lose offsets, digits and the server's spelling.
 */
public final class RawConnector extends io.debezium.connector.postgresql.PostgresConnector {
    /** How often the server hears that the reader is alive. */
    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);

    @Override
    public Class<? extends Task> taskClass() {
        return RawTask.class;
    }

    public static final class RawTask extends PostgresConnectorTask {
        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection catalogue, PostgresSchema schema, PostgresConnectorConfig settings)
                throws SQLException {
            ReplicationConnection replication = ReplicationConnection.builder(settings)
                    .withSlot(settings.slotName())
                    .withPublication(settings.publicationName())
                    .withTableFilter(settings.getTableFilters())
                    .withPublicationAutocreateMode(PostgresConnectorConfig.AutoCreateMode.DISABLED)
                    .withPlugin(PostgresConnectorConfig.LogicalDecoder.PGOUTPUT)
                    .dropSlotOnClose(false)
                    .statusUpdateInterval(STATUS_INTERVAL)
                    .withTypeRegistry(new AllText(catalogue))
                    .withSchema(schema)
                    .jdbcMetadataConnection(catalogue)
                    .build();
            // Values are spelled by the settings of this session.
            Statements.execute(((JdbcConnection) replication).connection(false), PostgresDialect.SESSION);
            return replication;
        }
    }

    private static final class AllText extends TypeRegistry {
        private final @Nullable PostgresType text;

        AllText(PostgresConnection catalogue) {
            super(catalogue);
            this.text = super.get(Oid.TEXT);
        }

        /** The registry asks itself while it is constructed. */
        @Override
        public PostgresType get(int oid) {
            return text == null ? super.get(oid) : text;
        }

        @Override
        public PostgresType get(String schema, String name) {
            return text == null ? super.get(schema, name) : text;
        }
    }

    public static final class Values extends RawValues {
        @Override
        protected byte[] bytes(Object value) {
            return value instanceof String text
                    ? text.getBytes(UTF_8)
                    : UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value)
                            ? Change.UNCHANGED
                            : Change.UNREADABLE;
        }
    }
}
