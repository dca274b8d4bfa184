package io.lakeferry.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Where a vendor's sessions differ from the JDBC standard. */
public interface Dialect {
    /** The name by which a source's server knows Lakeferry's sessions, which never write. */
    String READER = "lakeferry";

    /** The URL as the driver wants it. */
    default String url(Endpoint endpoint) {
        return endpoint.url();
    }

    /** For messages. */
    default String urlForm() {
        return "jdbc:NAME://HOST:PORT/DATABASE";
    }

    /** Driver settings; the URL's own override them. */
    default Map<String, String> connectionProperties(Endpoint endpoint, Database.Use use) {
        return Map.of();
    }

    /** Runs once on each new connection, in auto-commit mode. */
    default void prepareSession(Connection connection, Database.Use use) throws SQLException {
        try {
            connection.setReadOnly(use == Database.Use.READ);
        } catch (SQLException ignored) {
            // It is a hint that not every driver takes, and a source's transactions are never committed.
        }
    }

    /** The pauses before each further try at connecting, where the server has said that it will be back. */
    default List<Duration> pausesAfter(SQLException failure) {
        return List.of();
    }

    /** Stops whatever the connection is doing. Called from another thread; the connection is not used again. */
    default void interrupt(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }

    default SqlText sql(Connection connection) throws SQLException {
        return new SqlText(connection.getMetaData().getIdentifierQuoteString().strip());
    }

    /** What tells this database from another, for as long as positions last. Credentials and options may change. */
    default String address(Endpoint endpoint, Connection connection) throws SQLException {
        return endpoint.displayUrl();
    }

    /** Selects one text that is the same for all connections to a database, whatever their URLs. */
    default Optional<String> identityQuery() {
        return Optional.empty();
    }

    /** The text of a value that is not NULL, from which {@link #literal} gives the very same value. */
    default String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        return column.type() == Scalar.BINARY
                ? ValueText.of(Scalar.BINARY, row.getBytes(position))
                : row.getString(position);
    }

    /** A value of a watermark or key, which compares with the column as the column's own values do. */
    default String literal(SourceColumn column, String value) {
        ColumnType type = column.type();
        if (type == Scalar.BINARY) {
            return "X" + SqlText.quote(value.substring("\\x".length()));
        }
        if (type.exactDigits().isPresent()) {
            return new BigDecimal(value).toPlainString();
        }
        String prefix = type == Scalar.DATE
                ? "DATE "
                : type == Scalar.TIMESTAMP_NTZ
                        ? "TIMESTAMP "
                        : type == Scalar.TIMESTAMP ? "TIMESTAMP WITH TIME ZONE " : "";
        return prefix + textLiteral(value);
    }

    default String textLiteral(String text) {
        return SqlText.quote(text);
    }

    /** What follows ORDER BY to pass over some rows and take some. */
    default String page(long passedOver, long taken) {
        return " OFFSET " + passedOver + " ROWS FETCH FIRST " + taken + " ROWS ONLY";
    }

    /** A table named {@code numbers}, whose column {@code n} counts from 0. */
    default String numbers(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> "(" + index + ")")
                .collect(joining(",", "(VALUES ", ") AS numbers (n)"));
    }

    /** For a watermark that the server hands out itself, the value below which all are committed. */
    default Optional<String> committedBelow(Connection connection, SourceColumn watermark) throws SQLException {
        return Optional.empty();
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

    /** In the words for a source. */
    default Problem explain(SQLException failure) {
        return SqlErrors.explain(failure);
    }
}
