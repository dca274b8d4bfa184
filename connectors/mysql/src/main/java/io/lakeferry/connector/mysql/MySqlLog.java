package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.debezium.EngineSettings;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.connector.jdbc.log.SqlLog;
import io.lakeferry.connector.jdbc.log.TableShape;
import io.lakeferry.connector.jdbc.log.Waiting;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The binary log. A position is the number of a file and an offset in it, and so holds on one server only. */
final class MySqlLog implements SqlLog {
    private static final String COLUMNS =
            "SELECT column_name, column_type, character_set_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position";
    private static final Map<String, String> WANTED = new TreeMap<>(Map.of(
            "binlog_format",
            "ROW",
            "binlog_row_image",
            "FULL",
            "log_bin_compress",
            "OFF",
            "binlog_transaction_compression",
            "OFF",
            "binlog_row_value_options",
            ""));
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Set<Integer> DENIED = Set.of(1045, 1227, 1401);
    /** MySQL writes a commit to the log a moment before readers see it. */
    private static final Duration COMMIT_MARGIN = Duration.ofSeconds(1);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Database database;
    private final MySqlAccess access;

    MySqlLog(Database database, MySqlAccess access, LogSettings settings) {
        SqlLog.requirePlainMethod(settings);
        this.database = database;
        this.access = access;
    }

    static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    @Override
    public List<SourceColumn> describe(Connection connection, Relation.Table table) throws SQLException {
        return access.describe(connection, table);
    }

    @Override
    public void check(Connection connection, TableName table, Selection selection, Prerequisites missing)
            throws SQLException {
        Map<String, String> variables = new HashMap<>();
        Statements.list(
                connection,
                "SHOW GLOBAL VARIABLES WHERE variable_name LIKE 'binlog%' OR variable_name LIKE 'log_bin%'",
                row -> variables.put(row.getString(1), row.getString(2)));
        boolean logs = "ON".equals(variables.get("log_bin"));
        missing.require(
                logs,
                "the server writes no binary log",
                "Set log_bin and server_id in the server's configuration, and restart it.");
        WANTED.forEach((name, value) -> missing.requireSql(
                variables.getOrDefault(name, value).equalsIgnoreCase(value),
                name + " is " + variables.get(name),
                "SET GLOBAL " + name + " = '" + value + "'; -- also in the configuration; it holds for new sessions"));
        String account = Statements.text(connection, "SELECT current_user()").orElseThrow();
        String user = SqlText.quote(account.substring(0, account.lastIndexOf('@'))) + "@"
                + SqlText.quote(account.substring(account.lastIndexOf('@') + 1));
        boolean replicates = Statements.list(connection, "SHOW GRANTS", row -> row.getString(1)).stream()
                .anyMatch(grant -> grant.matches(
                        "(?s)GRANT .*(REPLICATION (SLAVE|REPLICA)(,.*)?|ALL PRIVILEGES) ON \\*\\.\\* .*"));
        missing.requireSql(
                replicates && (!logs || maySeeEnd(connection)),
                "this user may not replicate",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user + ";");
        if (logs && replicates && maySeeEnd(connection)) {
            missing.require(
                    Binlog.end(connection).covers(requireNonNull(table.schema())),
                    "the binary log leaves out the database",
                    "Change binlog_do_db and binlog_ignore_db in the server's configuration.");
        }
        checkTable(connection, table, selection, missing);
    }

    private static boolean maySeeEnd(Connection connection) throws SQLException {
        try {
            Binlog.end(connection);
            return true;
        } catch (SQLException e) {
            if (DENIED.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }

    private static void checkTable(Connection connection, TableName table, Selection selection, Prerequisites missing)
            throws SQLException {
        String schema = requireNonNull(table.schema());
        String otherMode = "Use 'read: watermark', or 'read: full' with 'deleteMissing: true'.";
        missing.require(
                Statements.number(
                                connection,
                                "SELECT count(*) FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine WHERE table_schema = ? AND table_name = ? AND table_type = 'BASE TABLE' AND transactions = 'YES'",
                                schema,
                                table.name())
                        > 0,
                "it is a view, or a table that is versioned or has no transactions",
                otherMode);
        missing.requireKey(selection);
        // Only a user who may do more than read a table is shown its foreign keys in the catalogue.
        String created = Statements.list(
                        connection, "SHOW CREATE TABLE " + MySqlDialect.SQL.table(table), row -> row.getString(2))
                .get(0);
        missing.require(
                !Pattern.compile("(?m)^\\s*CONSTRAINT .* FOREIGN KEY .* ON (DELETE|UPDATE) (CASCADE|SET NULL)")
                        .matcher(created)
                        .find(),
                "a foreign key cascades into it, which the binary log does not show",
                otherMode);
        Map<String, Declaration> declarations = declarations(connection, table);
        missing.requireNone(
                selection,
                column -> !CellDecoder.supports(column, requireNonNull(declarations.get(column.name()))),
                "the binary log holds these columns in a form that Lakeferry does not read");
    }

    /** @param labels of an enum or a set */
    record Declaration(String type, @Nullable String charset, List<String> labels) {}

    private static Map<String, Declaration> declarations(Connection connection, TableName table) throws SQLException {
        Map<String, Declaration> columns = new LinkedHashMap<>();
        Statements.list(
                connection,
                COLUMNS,
                row -> columns.put(
                        row.getString(1),
                        new Declaration(
                                row.getString(2),
                                row.getString(3),
                                LABEL.matcher(row.getString(2))
                                        .results()
                                        .map(label -> label.group(1)
                                                .replace("''", "'")
                                                .replace("\\n", "\n")
                                                .replace("\\\\", "\\"))
                                        .toList())),
                requireNonNull(table.schema()),
                table.name());
        return columns;
    }

    /** The log has a text's bytes, and a number's without its sign, so those count as a column's first label. */
    @Override
    public TableShape.Facts facts(Connection connection, TableName table, @Nullable TableShape before)
            throws SQLException {
        Map<String, TableShape.ColumnFacts> columns = new HashMap<>();
        declarations(connection, table)
                .forEach((name, declared) -> columns.put(
                        name,
                        new TableShape.ColumnFacts(
                                "",
                                "",
                                Stream.concat(Stream.of(CellDecoder.encoding(declared)), declared.labels().stream())
                                        .toList(),
                                false)));
        return new TableShape.Facts("", columns);
    }

    @Override
    public LogPosition begin(Connection connection, TableName table, Cancellation cancellation) throws SQLException {
        List<String> columns = List.copyOf(declarations(connection, table).keySet());
        boolean exact = isMariaDb(connection);
        Binlog end = exact ? Binlog.committed(connection) : Binlog.end(connection);
        Instant time = Instant.ofEpochSecond(Statements.number(connection, "SELECT unix_timestamp()"));
        cancellation.pause(exact ? Duration.ZERO : COMMIT_MARGIN);
        Set<String> logged = new HashSet<>(loggedButUnseen(connection));
        if (!Waiting.until(
                () -> logged.isEmpty() || (logged.retainAll(loggedButUnseen(connection)) && logged.isEmpty()),
                PATIENCE,
                cancellation)) {
            throw ErrorCode.SOURCE_UNREACHABLE.exception(
                    "a transaction in the source has been prepared or committing for too long for a first load to start",
                    "End that transaction, and run the job again.");
        }
        if (!columns.equals(List.copyOf(declarations(connection, table).keySet()))) {
            throw ErrorCode.SNAPSHOT_LOST.exception(
                    "the table's columns changed while it was planned", "Run the job again.");
        }
        return LogPosition.ofLoad(name(connection, end), end.at(), time, true, Json.toText(columns));
    }

    /** The transactions whose rows are in the log and not yet in the tables, as far as the login may see them. */
    private static List<String> loggedButUnseen(Connection connection) throws SQLException {
        List<String> found = new ArrayList<>(Statements.list(
                connection,
                "SELECT id FROM information_schema.processlist WHERE time > 0 AND (state LIKE '%handler commit%' OR state LIKE '%semi-sync%') AND command = 'Query'",
                row -> row.getString(1)));
        try {
            found.addAll(Statements.list(
                    connection, "XA RECOVER", row -> HexFormat.of().formatHex(row.getBytes(4))));
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
        }
        return found;
    }

    private static String name(Connection connection, Binlog any) throws SQLException {
        return "server " + Statements.text(connection, "SELECT @@server_id").orElseThrow() + ", " + any.series();
    }

    @Override
    public Optional<Problem> gapAfter(Connection connection, TableName table, LogPosition position)
            throws SQLException {
        Binlog end = Binlog.end(connection);
        if (!position.log().equals(name(connection, end))) {
            return SqlLog.gap("the table has followed the binary log of " + position.log() + ", and this is "
                    + name(connection, end));
        }
        Binlog wanted = end.at(position.at());
        Map<String, Long> sizes = new HashMap<>();
        Statements.list(connection, "SHOW BINARY LOGS", row -> sizes.put(row.getString(1), row.getLong(2)));
        return sizes.getOrDefault(wanted.file(), -1L) < wanted.offset()
                ? SqlLog.gap("the binary log " + wanted.file() + " has been purged or reset")
                : Optional.empty();
    }

    @Override
    public Reading open(Map<TableName, LogPosition> tables, LogListener listener, Cancellation cancellation) {
        return database.inTransaction(
                cancellation,
                connection -> new BinlogReading(
                        database,
                        isMariaDb(connection),
                        Binlog.end(connection).at(EngineSettings.earliest(tables)),
                        tables,
                        listener));
    }

    @Override
    public List<Decoder> decoders(TableRead read, Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            read.requireUnchanged(access.describe(connection, read.relation()));
            Map<String, Declaration> declarations = declarations(connection, ((Relation.Table) read.relation()).name());
            return read.columns().stream()
                    .map(column -> CellDecoder.of(
                            column, requireNonNull(declarations.get(column.name())), access.reader(column)))
                    .toList();
        });
    }
}
