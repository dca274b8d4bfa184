package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Dialect;
import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Watermark;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.postgresql.PGConnection;

final class PostgresDialect implements Dialect {
    static final SqlText SQL = new SqlText("\"");

    /**
     * Fixes how values are spelled as text, whatever the JVM, role or server prefer. Time limits are lifted as pg_dump
     * lifts them: a COPY lasts as long as its table is large, and a snapshot's holder is idle throughout. Scans start
     * at the first page, as rows in their stored order give the tightest file statistics.
     */
    static final String SESSION = """
            SELECT set_config(name, wanted, false)
            FROM (VALUES ('TimeZone', 'UTC'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'),
                    ('bytea_output', 'hex'), ('standard_conforming_strings', 'on'), ('synchronize_seqscans', 'off'),
                    ('default_transaction_isolation', 'read committed'), ('statement_timeout', '0'),
                    ('idle_in_transaction_session_timeout', '0'), ('transaction_timeout', '0')) AS setting (name, wanted)
            WHERE current_setting(name, true) IS NOT NULL""";

    /** A loader that freezes in a commit must not hold its locks for ever. Compiling a statement of many columns takes longer than running it, and joins of whole tables want 64 MB or more. */
    private static final String WRITING =
            "SET lock_timeout = '5min'; SET idle_in_transaction_session_timeout = '2min'; SET jit = off; SELECT set_config(name, greatest(setting::integer, 65536)::text, false) FROM pg_settings WHERE name = 'work_mem'";

    private final TransactionView transactions = new TransactionView();

    @Override
    public Map<String, String> connectionProperties(Endpoint endpoint, Database.Use use) {
        return Map.of(
                "ApplicationName",
                use == Database.Use.READ ? READER : READER + "-loader",
                "tcpKeepAlive",
                "true",
                "loginTimeout",
                "20");
    }

    @Override
    public void prepareSession(Connection connection, Database.Use use) throws SQLException {
        Statements.execute(connection, SESSION);
        if (use == Database.Use.READ) {
            connection.setReadOnly(true);
        } else {
            Statements.execute(connection, WRITING);
        }
    }

    @Override
    public SqlText sql(Connection connection) {
        return SQL;
    }

    /** A copy of the server would share any identifier that is stored, but not the moment at which it started. */
    @Override
    public Optional<String> identityQuery() {
        return Optional.of("SELECT pg_postmaster_start_time() || '/' || current_database()");
    }

    @Override
    public void interrupt(Connection connection) throws SQLException {
        // A backend that waits for a lock, or computes, would not notice the closed socket.
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } finally {
            connection.abort(Runnable::run);
        }
    }

    /** A literal without a type takes that of the column that it is compared with. */
    @Override
    public String literal(SourceColumn column, String value) {
        return SqlText.quote(value);
    }

    @Override
    public Optional<Watermark.OpenTransactions> openTransactions(Connection connection) throws SQLException {
        return transactions.list(connection);
    }

    @Override
    public boolean holdsUnicode(Connection connection) throws SQLException {
        return "UTF8".equals(connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
    }

    @Override
    public Problem explain(SQLException failure) {
        String summary = SqlErrors.summary(failure);
        return switch (SqlErrors.state(failure)) {
            case "42P01", "3F000" -> SqlErrors.tableNotFound(failure);
            case "3D000" -> SqlErrors.refused(failure, "Check the database's name in the url.");
            case "42501" -> SqlErrors.refused(failure, "Grant this user USAGE on the schema and SELECT on the table.");
            case "42601" ->
                SqlErrors.refused(failure, "A query must be a single SELECT, and a where one condition; correct it.");
            case "25006" -> SqlErrors.refused(failure, "Lakeferry only reads: use a query that changes nothing.");
            // The driver's own refusal, when the server asks for a password and there is none.
            case "08004" ->
                ErrorCode.LOGIN_FAILED.problem("the source refused the login: " + summary, "Check user and password.");
            case "57P01", "57P02", "57P03", "57P05", "25P03", "40001", "40P01" -> SqlErrors.unreachable(failure);
            case "55P03" ->
                ErrorCode.SOURCE_UNREACHABLE.problem(
                        "another session has kept a table of the source locked for too long",
                        "End that session, and run the job again.");
            case "53300" ->
                ErrorCode.SOURCE_UNREACHABLE.problem(
                        "the source has no free connection: " + summary,
                        "Allow more connections, or lower LAKEFERRY_EXTRACTOR_SLOTS.");
            case "53200" ->
                summary.contains("Ran out of memory retrieving")
                        ? Problem.of(new OutOfMemoryError())
                        : SqlErrors.explain(failure);
            // Raised by a function in a view or query, in words that may hold anything.
            case "P0001" ->
                ErrorCode.SOURCE_REFUSED
                        .problem("a function in the source raised an error", "Correct the row, the view or the query.")
                        .withDetail(summary);
            default -> SqlErrors.explain(failure);
        };
    }
}
