package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that the planning transaction exports and every split imports.
 *
 * @param memberCondition keeps out the rows of partitions that are attached later, which only some splits would see;
 *     null if the table has none, and is read alone
 */
record SharedSnapshot(String id, @Nullable String memberCondition) {
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final Set<String> UNKNOWN_SNAPSHOT = Set.of("22023", "42704", "55000");

    static SharedSnapshot export(Connection connection, @Nullable String memberCondition) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_export_snapshot()")) {
            row.next();
            return new SharedSnapshot(row.getString(1), memberCondition);
        }
    }

    /**
     * Imports the snapshot and then runs {@code locking}. The holder has the same locks, so only a statement that is
     * queued behind the holder can make it wait; and as the holder waits for the splits, that wait would never end.
     */
    <T> T join(Connection connection, Database.Work<T> locking) throws SQLException {
        try {
            Statements.execute(
                    connection,
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT '" + id
                            + "'; SET LOCAL lock_timeout = '1s'");
            return locking.run(connection);
        } catch (SQLException e) {
            if (SqlErrors.state(e).equals(LOCK_NOT_AVAILABLE)) {
                throw ErrorCode.SNAPSHOT_LOST.exception(
                        "another session keeps asking for an exclusive lock on the table",
                        "Run the job when the table is not being altered.");
            }
            if (UNKNOWN_SNAPSHOT.contains(SqlErrors.state(e))) {
                throw ErrorCode.SNAPSHOT_LOST.exception(
                        "the source no longer has the table's snapshot",
                        "Connect to one server directly, and let Lakeferry's idle transaction live until the table is read.");
            }
            throw e;
        }
    }
}
