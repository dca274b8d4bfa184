package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.LogPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that the planning transaction exports and every split imports.
 *
 * @param memberCondition keeps out the rows of partitions that are attached later, which only some splits would see;
 *     null if the table has none, and is read alone
 * @param holds which transactions, if a log is to be followed from there
 */
record SharedSnapshot(String id, @Nullable String memberCondition, LogPosition.@Nullable Snapshot holds) {
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final Set<String> UNKNOWN_SNAPSHOT = Set.of("22023", "42704", "55000");

    static SharedSnapshot export(Connection connection, @Nullable String memberCondition) throws SQLException {
        return new SharedSnapshot(
                Statements.text(connection, "SELECT pg_export_snapshot()").orElseThrow(), memberCondition, null);
    }

    /** One statement has one snapshot, and reads the end of the log after it has taken that. */
    static SharedSnapshot exportForLog(Connection connection, @Nullable String memberCondition) throws SQLException {
        return Statements.list(
                        connection,
                        "SELECT pg_export_snapshot(), " + Slot.END
                                + ", txid_snapshot_xmax(txid_current_snapshot()), ARRAY(SELECT txid_snapshot_xip(txid_current_snapshot()))",
                        row -> new SharedSnapshot(
                                row.getString(1),
                                memberCondition,
                                new LogPosition.Snapshot(
                                        LogPosition.spell(row.getLong(2)),
                                        (int) row.getLong(3),
                                        Stream.of((Long[]) row.getArray(4).getArray())
                                                .map(Long::intValue)
                                                .toList())))
                .get(0);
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
