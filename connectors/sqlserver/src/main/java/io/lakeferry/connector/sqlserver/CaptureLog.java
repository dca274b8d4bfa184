package io.lakeferry.connector.sqlserver;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.connector.jdbc.log.SqlLog;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Change data capture: the change tables that a job of the server fills from its log. */
final class CaptureLog extends ServerLog {
    static final String END = "SELECT sys.fn_cdc_get_max_lsn()";

    private static final Set<String> OPAQUE_TYPES =
            Set.of("hierarchyid", "geometry", "geography", "vector", SqlServerTypes.VARIANT);
    private static final int MAX_INSTANCE_CHARACTERS = 80;

    CaptureLog(Database database) {
        super(database);
    }

    @Override
    public void check(Connection connection, TableName table, Selection selection, Prerequisites missing)
            throws SQLException {
        missing.requireKey(selection);
        // Debezium looks a table's columns up with its name as a pattern, which these two would keep from matching.
        // With _
        // or % it finds other tables' too, but takes only the names that are captured, and no type.
        missing.require(
                table.parts().stream().noneMatch(part -> part.contains("[") || part.contains("\\")),
                "its name has a [ or a backslash",
                "Use 'method: changeTracking', or another read mode.");
        missing.requireNone(
                selection,
                column -> column.declared().filling() == SqlColumn.Filling.COMPUTED
                        && !column.sourceType().equals(SqlServerTypes.ROW_VERSION),
                "change tables hold NULL for computed columns");
        missing.requireNone(
                selection,
                column -> OPAQUE_TYPES.contains(column.sourceType())
                        || column.sourceType().contains("."),
                "Lakeferry reads these types only with 'method: changeTracking'");
        boolean enabled = Statements.exists(connection, "SELECT 1 AS one FROM sys.schemas WHERE name = 'cdc'");
        boolean readable = enabled
                && Statements.number(connection, "SELECT HAS_PERMS_BY_NAME('cdc.change_tables', 'OBJECT', 'SELECT')")
                        == 1;
        missing.requireSql(
                enabled,
                "change data capture is off in the database",
                "EXEC sys.sp_cdc_enable_db;",
                enabling(table, ""));
        missing.requireSql(
                readable,
                "this user may not read the change tables",
                "GRANT SELECT ON SCHEMA::cdc TO " + user(connection) + ";");
        boolean seesCapture =
                Statements.number(connection, "SELECT HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'VIEW DATABASE STATE')")
                        == 1;
        missing.requireSql(
                seesCapture,
                "this user may not see how far the capture job has come",
                "GRANT VIEW DATABASE STATE TO " + user(connection) + ";");
        if (!readable) {
            return;
        }
        List<CaptureInstance> instances = CaptureInstance.of(connection, table);
        missing.requireSql(!instances.isEmpty(), "the table has no capture instance", enabling(table, ""));
        if (!instances.isEmpty()) {
            Set<String> captured = instances.get(instances.size() - 1).columns(connection);
            String lacking = selection.columns().stream()
                    .map(SourceColumn::name)
                    .filter(name -> !captured.contains(Column.fold(name)))
                    .collect(joining(", "));
            String name = String.join("_", table.parts()).replaceAll("\\W", "_");
            missing.requireSql(
                    lacking.isEmpty(),
                    "its capture instance lacks the columns " + lacking,
                    enabling(
                                    table,
                                    ", @capture_instance = N'"
                                            + name.substring(0, Math.min(name.length(), MAX_INSTANCE_CHARACTERS)) + "_"
                                            + Json.digest(lacking + instances).substring(0, 6) + "'")
                            + " -- a table has at most two; disable the older after the next run");
            missing.requireSql(
                    !seesCapture || CaptureReading.hasScannedSince(connection, "DATEADD(minute, -10, GETDATE())"),
                    "the capture job has not run for ten minutes",
                    "EXEC sys.sp_cdc_start_job @job_type = N'capture'; -- SQL Server Agent must be running");
        }
    }

    private static String enabling(TableName table, String more) {
        return "EXEC sys.sp_cdc_enable_table @source_schema = N"
                + SqlText.quote(requireNonNullElse(table.schema(), "dbo")) + ", @source_name = N"
                + SqlText.quote(table.name()) + ", @role_name = NULL" + more + ";";
    }

    /** The capture job trails the tables, so the load sees all that it has captured. An instance is given its start by that job. */
    @Override
    public LogPosition begin(Connection connection, TableName table, Cancellation cancellation) throws SQLException {
        if (CaptureInstance.of(connection, table).stream()
                .anyMatch(instance -> instance.start().equals(CaptureInstance.NO_POSITION))) {
            CaptureReading.awaitCapture(connection, cancellation);
        }
        List<CaptureInstance> instances = CaptureInstance.of(connection, table);
        String start = instances.get(instances.size() - 1).beforeStart();
        String end = CaptureInstance.position(connection, END);
        return LogPosition.ofLoad("cdc", end.compareTo(start) > 0 ? end : start, now(connection), true, null);
    }

    /** Between a change of the columns and the next instance, the older instance captured rows without them. */
    @Override
    boolean missesValuesOfNewColumns(Connection connection, TableName table) throws SQLException {
        List<CaptureInstance> instances = CaptureInstance.of(connection, table);
        return instances.size() > 1
                && Statements.exists(
                        connection,
                        "SELECT 1 AS one FROM " + instances.get(0).table() + " WHERE [__$start_lsn] < 0x"
                                + instances.get(1).start()
                                + " AND [__$start_lsn] > ANY (SELECT ddl_lsn FROM cdc.ddl_history WHERE object_id = "
                                + instances.get(0).objectId() + ")");
    }

    /** Debezium would silently raise a position to the start of each instance. */
    @Override
    public Optional<Problem> gapAfter(Connection connection, TableName table, LogPosition position)
            throws SQLException {
        if (!position.log().equals("cdc")) {
            return SqlLog.gap("the table has followed change tracking");
        }
        List<CaptureInstance> instances = CaptureInstance.of(connection, table);
        if (position.isBefore(instances.get(0).beforeStart())) {
            return SqlLog.gap("the change table has been cleaned or made anew past the table's position");
        }
        boolean ahead = position.at().compareTo(CaptureInstance.position(connection, END)) > 0
                && position.at().compareTo(instances.get(instances.size() - 1).start()) > 0;
        return ahead ? SqlLog.gap("the source's log ends before the table's position") : Optional.empty();
    }

    @Override
    public Reading open(Map<TableName, LogPosition> tables, LogListener listener, Cancellation cancellation) {
        return database.inTransaction(
                cancellation, connection -> new CaptureReading(database, connection.getCatalog(), tables, listener));
    }
}
