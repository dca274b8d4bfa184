package io.lakeferry.connector.jdbc;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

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

    /** A watermark's value, from the text that the source gave for it. */
    default String literal(ColumnType type, String value) {
        if (type == Scalar.BINARY) {
            return "X" + SqlText.quote(value.substring("\\x".length()));
        }
        String prefix = type == Scalar.DATE
                ? "DATE "
                : type == Scalar.TIMESTAMP_NTZ
                        ? "TIMESTAMP "
                        : type == Scalar.TIMESTAMP ? "TIMESTAMP WITH TIME ZONE " : "";
        return prefix + SqlText.quote(value);
    }

    /**
     * The transactions that may yet commit rows to what this connection's transaction has read; empty if the login cannot
     * see them all. A transaction keeps its name from one call to the next.
     */
    default Optional<Watermark.OpenTransactions> openTransactions(Connection connection) throws SQLException {
        return Optional.empty();
    }

    /** Whether a statement may hold any letter. */
    default boolean holdsUnicode(Connection connection) throws SQLException {
        return true;
    }

    default Problem explain(SQLException failure) {
        return SqlErrors.explain(failure);
    }
}
