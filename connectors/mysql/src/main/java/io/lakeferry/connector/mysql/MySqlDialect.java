package io.lakeferry.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Dialect;
import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.ValueText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

final class MySqlDialect implements Dialect {
    static final SqlText SQL = new SqlText("`");

    /** A reader may be slow to take rows, and must be able to name a zero date in a condition. */
    private static final String READING = """
            SET time_zone = '+00:00', net_write_timeout = 3600, lock_wait_timeout = 60, sql_select_limit = 18446744073709551615,
            sql_mode = regexp_replace(@@sql_mode, 'NO_ZERO_(IN_)?DATE|TRADITIONAL|PAD_CHAR_TO_FULL_LENGTH|EMPTY_STRING_IS_NULL', '')""";

    /**
     * A value that does not fit is an error, and an id of 0 stays 0. MariaDB would scan a table once for each row of a
     * grouped join, and copy a table to disk for a NOT EXISTS that an index answers.
     */
    private static final String WRITING = """
            SET time_zone = '+00:00', lock_wait_timeout = 300, innodb_lock_wait_timeout = 300, sql_safe_updates = 0,
            sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'
            /*M! , optimizer_switch = 'split_materialized=off,exists_to_in=off' */""";

    private volatile Set<String> collations = Set.of();

    @Override
    public String url(Endpoint endpoint) {
        return endpoint.url()
                .replaceFirst("^jdbc:mysql:", "jdbc:mariadb:")
                // Connector/J's word for encryption without a check of the certificate.
                .replaceFirst("(?i)([?&]sslMode=)REQUIRED", "$1trust");
    }

    @Override
    public Map<String, String> connectionProperties(Endpoint endpoint, Database.Use use) {
        return Map.of(
                "allowLocalInfile",
                Boolean.toString(use == Database.Use.WRITE),
                "connectTimeout",
                "20000",
                "cacheCodecs",
                "true");
    }

    @Override
    public void prepareSession(Connection connection, Database.Use use) throws SQLException {
        if (use == Database.Use.READ) {
            Statements.execute(connection, READING);
            Statements.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
            return;
        }
        Statements.execute(connection, WRITING);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        if (collations.isEmpty()) {
            collations = Set.copyOf(Statements.list(
                    connection, "SELECT collation_name FROM information_schema.collations", row -> row.getString(1)));
        }
    }

    /** Known once there has been a connection for writing. */
    boolean hasCollation(String name) {
        return collations.contains(name);
    }

    @Override
    public SqlText sql(Connection connection) {
        return SQL;
    }

    @Override
    public Optional<String> identityQuery() {
        return Optional.of("SELECT concat_ws('/', @@hostname, @@port, @@datadir)");
    }

    /** The driver's own text for a time goes by way of the JVM's zone. */
    @Override
    public String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        if (column.declared().type().kind() == SqlType.Kind.OTHER
                && column.sourceType().matches("enum|set")) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the watermark " + column.name()
                            + " is an enum or a set, which sorts in one order and compares in another",
                    "Choose another column.");
        }
        return column.type() == Scalar.BINARY
                ? Dialect.super.text(row, position, column)
                : row.getObject(position, Field.class).text();
    }

    @Override
    public String literal(SourceColumn column, String value) {
        if (column.type().isTime()) {
            // The session is in UTC.
            return SqlText.quote(value.replaceFirst("\\+00:00$", ""));
        }
        boolean number =
                column.type() == Scalar.BOOLEAN || column.declared().type().kind() == SqlType.Kind.NUMBER;
        return number ? ValueText.exactNumber(value).toPlainString() : Dialect.super.literal(column, value);
    }

    /** What a backslash means in quotes depends on sql_mode. */
    @Override
    public String textLiteral(String text) {
        return text.contains("\\")
                ? "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'"
                : SqlText.quote(text);
    }

    @Override
    public String page(long passedOver, long taken) {
        return " LIMIT " + taken + " OFFSET " + passedOver;
    }

    @Override
    public String numbers(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> "SELECT " + index + " AS n")
                .collect(joining(" UNION ALL ", "(", ") numbers"));
    }

    @Override
    public Problem explain(SQLException failure) {
        String summary = SqlErrors.summary(failure);
        if (summary.contains("RSA public key")) {
            return ErrorCode.LOGIN_FAILED.problem(
                    "the source wants the password encrypted",
                    "Add sslMode=verify-full to the url, or serverRsaPublicKeyFile=FILE.");
        }
        return switch (failure.getErrorCode()) {
            case 1044, 1049 -> SqlErrors.refused(failure, "Check the database's name, and that this user may read it.");
            case 1046 -> SqlErrors.refused(failure, "Name a database in the url, or before the table.");
            case 1142, 1143 -> SqlErrors.refused(failure, "Grant this user SELECT on the table.");
            case 1064, 1060, 1054 ->
                SqlErrors.refused(
                        failure,
                        "A query must be a single SELECT whose columns have distinct names, and a where one condition; correct it.");
            // Too many connections, a lock that was not freed, a deadlock, a table that changed, a session that was
            // killed.
            case 1040, 1205, 1213, 1412, 1927 -> SqlErrors.unreachable(failure);
            default -> SqlErrors.explain(failure);
        };
    }
}
