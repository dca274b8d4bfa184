package io.lakeferry.connector.jdbc;

import io.lakeferry.core.error.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Where a vendor's sessions differ from the JDBC standard. */
public interface Dialect {
    /** Driver settings; the URL's own override them. */
    default Map<String, String> connectionProperties() {
        return Map.of();
    }

    /** Runs once on each new connection, in auto-commit mode. */
    default void prepareSession(Connection connection) throws SQLException {}

    /** Stops whatever the connection is doing. Called from another thread; the connection is not used again. */
    default void interrupt(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }

    default Problem explain(SQLException failure) {
        return SqlErrors.explain(failure);
    }
}
