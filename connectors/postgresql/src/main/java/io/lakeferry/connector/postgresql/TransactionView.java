package io.lakeferry.connector.postgresql;

import io.lakeferry.core.source.Watermark;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the transactions that may still write to this database. Each holds a lock on its own virtual id from its first
 * statement on, and every login may see that; a real id would come only with its first write, after it took its now().
 */
final class TransactionView {
    private static final String AVAILABLE = """
            SELECT NOT pg_is_in_recovery() AND bool_and(has_table_privilege(name, 'SELECT'))
                AND has_function_privilege('pg_lock_status()', 'EXECUTE')
            FROM unnest('{pg_locks,pg_stat_activity,pg_prepared_xacts,pg_subscription_rel}'::text[]) AS name""";

    /**
     * The relations that this transaction has locked are those that the source is made of. The rows of some are written
     * elsewhere, or earlier. Prepared transactions are listed last, so that none slips from one list to the other.
     */
    private static final String OPEN = """
            WITH lock AS (SELECT * FROM pg_locks)
            SELECT EXISTS (
                    SELECT FROM lock l WHERE l.pid = pg_backend_pid() AND (
                        (SELECT relkind FROM pg_class WHERE oid = l.relation) IN ('f', 'm')
                        OR l.relation IN (SELECT srrelid FROM pg_subscription_rel))),
                ARRAY(
                    SELECT 'process ' || l.pid || ' transaction ' || l.virtualxid FROM lock l
                    WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND l.pid <> pg_backend_pid() AND NOT EXISTS (
                        SELECT FROM pg_stat_activity a WHERE a.pid = l.pid AND (
                            a.datname <> current_database() OR a.usesysid IS NULL
                            OR (a.application_name = 'lakeferry' AND a.usename = session_user)))),
                ARRAY(SELECT 'prepared transaction ' || transaction FROM pg_prepared_xacts WHERE database = current_database())""";

    private volatile @Nullable Boolean available;

    /** Empty where the transactions that write the source's rows cannot be seen. */
    Optional<Watermark.OpenTransactions> list(Connection connection) throws SQLException {
        Boolean known = available;
        if (known == null) {
            try (PreparedStatement statement = connection.prepareStatement(AVAILABLE);
                    ResultSet row = statement.executeQuery()) {
                known = row.next() && row.getBoolean(1);
                available = known;
            }
        }
        if (!known) {
            return Optional.empty();
        }
        try (PreparedStatement statement = connection.prepareStatement(OPEN);
                ResultSet row = statement.executeQuery()) {
            row.next();
            Set<String> prepared = Set.copyOf(List.of((String[]) row.getArray(3).getArray()));
            Set<String> all = new HashSet<>(List.of((String[]) row.getArray(2).getArray()));
            all.addAll(prepared);
            return row.getBoolean(1) ? Optional.empty() : Optional.of(new Watermark.OpenTransactions(all, prepared));
        }
    }
}
