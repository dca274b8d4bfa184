package io.lakeferry.connector.jdbc;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Lends transactions on one database, which end in a rollback, and keeps their connections for the next table. */
public final class Database implements AutoCloseable {
    public enum Use {
        READ,
        WRITE
    }

    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    public interface Reading<T> {
        T read(ResultSet rows) throws SQLException;
    }

    private final Endpoint endpoint;
    private final Dialect dialect;
    private final Use use;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

    private final Set<String> lingeringTransactions = ConcurrentHashMap.newKeySet();

    private volatile @Nullable String identity;

    public Database(Endpoint endpoint, Dialect dialect, Use use) {
        this.use = use;
        this.endpoint = endpoint;
        this.dialect = dialect;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Dialect dialect() {
        return dialect;
    }

    String address(Connection connection) throws SQLException {
        return dialect.address(endpoint, connection);
    }

    /** Equal for a table as a source and as a destination. */
    public Optional<String> location(Connection connection, TableName table) throws SQLException {
        if (identity == null && dialect.identityQuery().isPresent()) {
            identity =
                    Statements.text(connection, dialect.identityQuery().get()).orElse("");
        }
        return Optional.ofNullable(identity).map(known -> Json.digest(List.of(known, table)));
    }

    /** Those that one table has waited for in vain, so that the next need not. */
    Set<String> lingeringTransactions() {
        return lingeringTransactions;
    }

    public <T> T inTransaction(Cancellation cancellation, Work<T> work) {
        try (Transaction transaction = begin(cancellation)) {
            return transaction.run(cancellation, work);
        }
    }

    public Transaction begin(Cancellation cancellation) {
        Connection spare = idle.pollFirst();
        return new Transaction(spare == null ? connect(cancellation) : spare);
    }

    private Connection connect(Cancellation cancellation) {
        for (int failures = 0; ; failures++) {
            try {
                return connectOnce();
            } catch (SQLException e) {
                List<Duration> pauses = dialect.pausesAfter(e);
                if (failures >= pauses.size()) {
                    throw explain(e);
                }
                cancellation.pause(pauses.get(failures));
            }
        }
    }

    private Connection connectOnce() throws SQLException {
        String url = dialect.url(endpoint);
        Driver driver = Drivers.find(url)
                .orElseThrow(() -> ErrorCode.INVALID_JOB.exception(
                        "the driver cannot read the url " + endpoint.displayUrl(),
                        "Write it as " + dialect.urlForm() + ", and give user and password under their own keys."));
        Properties properties = new Properties();
        properties.putAll(dialect.connectionProperties(endpoint, use));
        if (endpoint.accessToken() != null && !properties.containsKey("accessToken")) {
            throw ErrorCode.INVALID_JOB.exception(
                    "accessToken is only for SQL Server and Azure SQL", "Give it as the password.");
        }
        if (endpoint.user() != null) {
            properties.put("user", endpoint.user());
        }
        if (endpoint.password() != null) {
            properties.put("password", endpoint.password());
        }
        Connection connection = driver.connect(url, properties);
        try {
            dialect.prepareSession(connection, use);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            discard(connection);
            throw e;
        }
    }

    public LakeferryException explain(SQLException failure) {
        Problem problem = dialect.explain(failure);
        return (use == Use.READ ? problem : SqlErrors.ofDestination(problem, failure))
                .rewrite(endpoint::redact)
                .exception();
    }

    /** The connection is not used again. */
    void interrupt(Connection connection) {
        try {
            dialect.interrupt(connection);
        } catch (SQLException ignored) {
            // A connection that cannot be interrupted is failing by itself.
        }
    }

    private static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException ignored) {
            // It is broken already, and the server undoes what it had not committed.
        }
    }

    @Override
    public void close() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            discard(connection);
        }
    }

    public final class Transaction implements AutoCloseable {
        private final Connection connection;
        private volatile boolean reusable = true;

        private Transaction(Connection connection) {
            this.connection = connection;
        }

        public <T> T run(Cancellation cancellation, Work<T> work) {
            // After a failure the connection may be in the middle of a result, which a rollback would wait for.
            reusable = false;
            T result;
            try (Cancellation.Registration ignored = cancellation.onCancel(() -> interrupt(connection))) {
                result = work.run(connection);
            } catch (SQLException e) {
                cancellation.throwIfCancelled();
                throw explain(e);
            }
            reusable = !cancellation.isCancelled();
            return result;
        }

        @Override
        public void close() {
            try {
                if (reusable) {
                    connection.rollback();
                    idle.addFirst(connection);
                    return;
                }
            } catch (SQLException ignored) {
                // Closing ends the transaction as well.
            }
            discard(connection);
        }
    }
}
