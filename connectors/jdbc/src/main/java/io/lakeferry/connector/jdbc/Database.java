package io.lakeferry.connector.jdbc;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Providers;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Lends read-only transactions on one source, and keeps their connections for the next table. */
public final class Database implements AutoCloseable {
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    public interface Reading<T> {
        T read(ResultSet rows) throws SQLException;
    }

    private final Endpoint endpoint;
    private final Dialect dialect;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

    private final Set<String> lingeringTransactions = ConcurrentHashMap.newKeySet();

    public Database(Endpoint endpoint, Dialect dialect) {
        this.endpoint = endpoint;
        this.dialect = dialect;
    }

    static Optional<Driver> driverFor(String url) {
        for (Driver driver : Providers.of(Driver.class).toList()) {
            try {
                if (driver.acceptsURL(url)) {
                    return Optional.of(driver);
                }
            } catch (SQLException e) {
                return Optional.empty();
            }
        }
        return Optional.empty();
    }

    Dialect dialect() {
        return dialect;
    }

    /** What tells this database from another. Credentials and options may change. */
    String address() {
        return endpoint.displayUrl();
    }

    /** Those that one table has waited for in vain, so that the next need not. */
    Set<String> lingeringTransactions() {
        return lingeringTransactions;
    }

    public <T> T inTransaction(Cancellation cancellation, Work<T> work) {
        try (Transaction transaction = begin()) {
            return transaction.run(cancellation, work);
        }
    }

    public Transaction begin() {
        Connection spare = idle.pollFirst();
        return new Transaction(spare == null ? connect() : spare);
    }

    private Connection connect() {
        Driver driver = driverFor(endpoint.url())
                .orElseThrow(
                        () -> ErrorCode.INVALID_JOB.exception(
                                "the driver cannot read the url " + endpoint.displayUrl(),
                                "Write it as jdbc:NAME://HOST:PORT/DATABASE, and give user and password under their own keys."));
        Properties properties = new Properties();
        properties.putAll(dialect.connectionProperties());
        if (endpoint.user() != null) {
            properties.put("user", endpoint.user());
        }
        if (endpoint.password() != null) {
            properties.put("password", endpoint.password());
        }
        Connection connection = null;
        try {
            connection = driver.connect(endpoint.url(), properties);
            dialect.prepareSession(connection);
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            discard(connection);
            throw explain(e);
        }
    }

    private LakeferryException explain(SQLException failure) {
        return dialect.explain(failure).rewrite(endpoint::redact).exception();
    }

    private static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException ignored) {
            // It is broken already, and has written nothing.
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
            try (Cancellation.Registration ignored = cancellation.onCancel(this::interrupt)) {
                result = work.run(connection);
            } catch (SQLException e) {
                cancellation.throwIfCancelled();
                throw explain(e);
            }
            reusable = !cancellation.isCancelled();
            return result;
        }

        private void interrupt() {
            try {
                dialect.interrupt(connection);
            } catch (SQLException ignored) {
                // A connection that cannot be interrupted is failing by itself.
            }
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
