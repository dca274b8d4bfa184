package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.connector.jdbc.log.SqlLog;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** Change tracking: the server notes only which keys have changed since a version, and the rows are read from the table. */
final class TrackingLog extends ServerLog {
    static final String VERSION = "SELECT CHANGE_TRACKING_CURRENT_VERSION()";
    static final String EXPIRED =
            "change tracking no longer reaches back to the table's position: it has expired, or the table was truncated";

    TrackingLog(Database database) {
        super(database);
    }

    @Override
    public void check(Connection connection, TableName table, Selection selection, Prerequisites missing)
            throws SQLException {
        String name = TransactSql.SQL.table(table);
        missing.require(
                selection.unique() && selection.key().stream().allMatch(SourceColumn::key),
                "change tracking needs the primary key as the key",
                "Give the table a primary key, copy its columns, and remove 'key'.");
        missing.requireSql(
                Statements.exists(
                        connection, "SELECT 1 AS one FROM sys.change_tracking_databases WHERE database_id = DB_ID()"),
                "change tracking is off in the database",
                "ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 7 DAYS, AUTO_CLEANUP = ON);");
        missing.requireSql(
                Statements.exists(
                        connection,
                        "SELECT 1 AS one FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1"),
                "the database allows no snapshots",
                "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON;");
        missing.requireSql(
                Statements.number(
                                connection,
                                "SELECT count(*) FROM sys.change_tracking_tables WHERE object_id = OBJECT_ID(?)",
                                name)
                        > 0,
                "the table is not tracked",
                "ALTER TABLE " + name + " ENABLE CHANGE_TRACKING;");
        missing.requireSql(
                Statements.number(connection, "SELECT HAS_PERMS_BY_NAME(?, 'OBJECT', 'VIEW CHANGE TRACKING')", name)
                        == 1,
                "this user may not see the table's changes",
                "GRANT VIEW CHANGE TRACKING ON " + name + " TO " + user(connection) + ";");
    }

    @Override
    public LogPosition begin(Connection connection, TableName table, Cancellation cancellation) throws SQLException {
        return LogPosition.ofLoad(
                "change tracking",
                LogPosition.spell(Statements.number(connection, VERSION)),
                now(connection),
                true,
                null);
    }

    @Override
    public Optional<Problem> gapAfter(Connection connection, TableName table, LogPosition position)
            throws SQLException {
        if (!position.log().equals("change tracking")) {
            return SqlLog.gap("the table has followed change data capture");
        }
        long version = LogPosition.number(position.at());
        if (version > Statements.number(connection, VERSION)) {
            return SqlLog.gap("the source's version is lower than the table's position");
        }
        return reaches(connection, table, version) ? Optional.empty() : SqlLog.gap(EXPIRED);
    }

    @Override
    boolean missesValuesOfNewColumns(Connection connection, TableName table) {
        return false;
    }

    /** False also for a table that is not tracked. */
    static boolean reaches(Connection connection, TableName table, long version) throws SQLException {
        return Statements.text(
                        connection,
                        "SELECT CHANGE_TRACKING_MIN_VALID_VERSION(OBJECT_ID(?))",
                        TransactSql.SQL.table(table))
                .filter(oldest -> Long.parseLong(oldest) <= version)
                .isPresent();
    }

    @Override
    public Reading open(Map<TableName, LogPosition> tables, LogListener listener, Cancellation cancellation) {
        return new TrackingReading(database, tables, listener);
    }
}
