package io.lakeferry.connector.sqlserver;

import static java.util.Objects.requireNonNull;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Dialect;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class SqlServerDialect implements Dialect {
    /** How a database lets itself be read. */
    private record Isolation(int level, boolean locks) {}

    /** What a login may know of the writes that are under way. */
    private record Insight(boolean rowVersions, boolean transactions) {}

    /** A row that is locked for this long fails the attempt, so that an open transaction cannot hang a run. */
    private static final Duration READ_LOCK_PATIENCE = Duration.ofSeconds(30);

    private static final Duration WRITE_LOCK_PATIENCE = Duration.ofMinutes(5);

    private static final String IS_PRIMARY =
            "CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(20)) = N'READ_WRITE'";

    /** Without one of these permissions, the views show less, or refuse. */
    private static final String MAY_SEE_ALL = """
            (HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1 OR HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER PERFORMANCE STATE') = 1
            OR (CAST(SERVERPROPERTY('EngineEdition') AS int) = 5 AND HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'VIEW DATABASE STATE') = 1))""";

    /** The types 1 and 4 are those that may write, single statements included. Lakeferry's own readers do not. */
    private static final String OPEN_TRANSACTIONS = """
            SELECT a.transaction_id FROM sys.dm_tran_active_transactions a
            WHERE a.transaction_type IN (1, 4) AND NOT EXISTS (
                SELECT 1 FROM sys.dm_tran_session_transactions t JOIN sys.dm_exec_sessions s ON s.session_id = t.session_id
                WHERE t.transaction_id = a.transaction_id
                AND (s.session_id = @@SPID OR (s.program_name = 'lakeferry' AND s.login_name = SUSER_SNAME())))""";

    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);

    private volatile @Nullable Isolation isolation;
    private volatile @Nullable Insight insight;

    @Override
    public String urlForm() {
        return "jdbc:sqlserver://HOST:PORT;databaseName=NAME";
    }

    /** Here a property would override the URL, so those that the URL sets are left out. */
    @Override
    public Map<String, String> connectionProperties(Endpoint endpoint, Database.Use use) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "applicationName", use == Database.Use.READ ? READER : READER + "-loader",
                "encrypt", "true",
                "loginTimeout", "15",
                // The driver's own retries cannot be cancelled, and take a wrong database name for a passing fault.
                "connectRetryCount", "0"));
        properties
                .keySet()
                .removeIf(name -> Pattern.compile("(?i);\\s*" + name + "\\s*=")
                        .matcher(endpoint.url())
                        .find());
        if (use == Database.Use.WRITE) {
            // The columns of a bulk copy must be declared as TdsCells writes them.
            properties.put("sendTemporalDataTypesAsStringForBulkCopy", "false");
        }
        if (endpoint.accessToken() != null) {
            properties.put("accessToken", endpoint.accessToken());
        }
        return properties;
    }

    @Override
    public void prepareSession(Connection connection, Database.Use use) throws SQLException {
        Statements.execute(
                connection,
                "SET NOCOUNT OFF; SET LOCK_TIMEOUT "
                        + (use == Database.Use.READ ? READ_LOCK_PATIENCE : WRITE_LOCK_PATIENCE).toMillis());
        if (use == Database.Use.READ) {
            if (isolation == null) {
                isolation = findIsolation(connection);
            }
            connection.setTransactionIsolation(isolation.level());
            // In a deadlock with the application, the reader is the one to give way.
            succeeds(connection, "SET DEADLOCK_PRIORITY LOW");
        }
    }

    private static Isolation findIsolation(Connection connection) throws SQLException {
        String database = "SELECT 1 AS one FROM sys.databases WHERE name = DB_NAME() AND ";
        boolean versioned = Statements.exists(connection, database + "is_read_committed_snapshot_on = 1");
        boolean snapshots = !versioned && Statements.exists(connection, database + "snapshot_isolation_state = 1");
        return new Isolation(
                snapshots ? ISQLServerConnection.TRANSACTION_SNAPSHOT : Connection.TRANSACTION_READ_COMMITTED,
                !versioned && !snapshots);
    }

    /** Only a watermark needs it. It is asked once, outside the transaction, as a refusal could end that. */
    private Insight insight(Connection connection) throws SQLException {
        Insight known = insight;
        if (known == null) {
            connection.setAutoCommit(true);
            // A replica does not know what is still open on its primary.
            boolean primary = holds(connection, IS_PRIMARY);
            known = new Insight(
                    primary && holds(connection, "MIN_ACTIVE_ROWVERSION() IS NOT NULL"),
                    primary
                            && holds(connection, MAY_SEE_ALL)
                            && holds(connection, "(SELECT count(*) FROM (" + OPEN_TRANSACTIONS + ") listed) >= 0"));
            connection.setAutoCommit(false);
            insight = known;
        }
        return known;
    }

    /** False also where the server refuses the question. */
    private static boolean holds(Connection connection, String condition) throws SQLException {
        try {
            return Statements.exists(connection, "SELECT 1 AS one WHERE " + condition);
        } catch (SQLException e) {
            return refused(connection, e);
        }
    }

    private static boolean succeeds(Connection connection, String statement) throws SQLException {
        try {
            Statements.execute(connection, statement);
            return true;
        } catch (SQLException e) {
            return refused(connection, e);
        }
    }

    private static boolean refused(Connection connection, SQLException failure) throws SQLException {
        if (connection.isClosed()) {
            throw failure;
        }
        return false;
    }

    /** Whether a read takes locks on rows, and sees those that move. */
    boolean readsUnderLocks() {
        return requireNonNull(isolation).locks();
    }

    @Override
    public List<Duration> pausesAfter(SQLException failure) {
        return SqlServerErrors.pausesAfter(failure);
    }

    @Override
    public SqlText sql(Connection connection) {
        return TransactSql.SQL;
    }

    /** The URL names the database among its options. */
    @Override
    public String address(Endpoint endpoint, Connection connection) throws SQLException {
        return endpoint.displayUrl() + "/" + Column.fold(connection.getCatalog());
    }

    @Override
    public Optional<String> identityQuery() {
        return Optional.of(
                "SELECT concat(@@SERVERNAME, N'/', name, N'/', CONVERT(nvarchar(30), create_date, 126)) FROM sys.databases WHERE name = DB_NAME()");
    }

    /** The driver's own text for a time goes by way of the JVM's zone. */
    @Override
    public String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        if (column.type() == Scalar.DATE) {
            return row.getObject(position, LocalDate.class).toString();
        }
        if (column.type() == Scalar.TIMESTAMP) {
            OffsetDateTime time = row.getObject(position, OffsetDateTime.class);
            return spelled(time.toLocalDateTime()) + OFFSET.format(time);
        }
        if (column.type() == Scalar.TIMESTAMP_NTZ) {
            return spelled(row.getObject(position, LocalDateTime.class));
        }
        if (column.declared().type().kind() == SqlType.Kind.TIME) {
            return SqlServerTypes.time(
                    row.getObject(position, LocalTime.class),
                    column.declared().type().scale());
        }
        return column.type() instanceof ColumnType.Decimal
                ? row.getBigDecimal(position).toPlainString()
                : Dialect.super.text(row, position, column);
    }

    private static String spelled(LocalDateTime time) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }

    @Override
    public String literal(SourceColumn column, String value) {
        ColumnType type = column.type();
        SqlType declared = column.declared().type();
        if (type.isTime()) {
            String time = "CAST(" + SqlText.quote(value) + " AS "
                    + (type == Scalar.DATE ? "date" : type == Scalar.TIMESTAMP ? "datetimeoffset" : "datetime2") + ")";
            // Compared with a datetime2, a datetime would be widened to digits that it is not shown with.
            return declared.kind() == SqlType.Kind.TICKS ? "CAST(" + time + " AS datetime)" : time;
        }
        if (type == Scalar.BINARY) {
            return "CAST(0x" + HexFormat.of().formatHex(HexFormat.of().parseHex(value.substring("\\x".length())))
                    + " AS varbinary(8000))";
        }
        if (type != Scalar.STRING) {
            return type == Scalar.BOOLEAN ? SqlText.quote(value) : Dialect.super.literal(column, value);
        }
        if (declared.kind() == SqlType.Kind.UUID || declared.kind() == SqlType.Kind.TIME) {
            return "CAST(" + SqlText.quote(value) + " AS " + column.sourceType() + ")";
        }
        return SqlServerTypes.asColumnsText(textLiteral(value), declared);
    }

    /** A backslash before a line break would join the lines. */
    @Override
    public String textLiteral(String text) {
        String literal = "N" + SqlText.quote(text);
        return literal.contains("\\") ? "(" + literal.replace("\\", "\\' + N'") + ")" : literal;
    }

    @Override
    public Optional<String> committedBelow(Connection connection, SourceColumn watermark) throws SQLException {
        return watermark.sourceType().equals(SqlServerTypes.ROW_VERSION)
                        && insight(connection).rowVersions()
                ? Optional.of(
                        Statements.list(connection, "SELECT MIN_ACTIVE_ROWVERSION()", row -> text(row, 1, watermark))
                                .get(0))
                : Optional.empty();
    }

    @Override
    public Optional<Watermark.OpenTransactions> openTransactions(Connection connection) throws SQLException {
        return insight(connection).transactions()
                ? Optional.of(new Watermark.OpenTransactions(
                        Set.copyOf(
                                Statements.list(connection, OPEN_TRANSACTIONS, row -> "transaction " + row.getLong(1))),
                        Set.of()))
                : Optional.empty();
    }

    @Override
    public Problem explain(SQLException failure) {
        return SqlServerErrors.explain(failure);
    }
}
