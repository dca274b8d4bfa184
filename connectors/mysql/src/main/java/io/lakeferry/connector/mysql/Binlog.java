package io.lakeferry.connector.mysql;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.source.LogPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/**
 * A place in the binary log.
 *
 * @param only the databases that the log is limited to, if it is
 */
record Binlog(String file, long offset, List<String> only, List<String> ignored) {
    private static final int OFFSET_BITS = 40;
    private static final int SYNTAX_ERROR = 1064;

    Binlog(String file, long offset) {
        this(file, offset, List.of(), List.of());
    }

    /** MySQL has renamed the statement. */
    static Binlog end(Connection connection) throws SQLException {
        try {
            return status(connection, "SHOW MASTER STATUS");
        } catch (SQLException e) {
            if (e.getErrorCode() != SYNTAX_ERROR) {
                throw e;
            }
            return status(connection, "SHOW BINARY LOG STATUS");
        }
    }

    private static Binlog status(Connection connection, String statement) throws SQLException {
        return Statements.list(
                        connection,
                        statement,
                        row -> new Binlog(
                                row.getString(1), row.getLong(2), names(row.getString(3)), names(row.getString(4))))
                .get(0);
    }

    private static List<String> names(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    /** In MariaDB, the end of what readers can see. */
    static Binlog committed(Connection connection) throws SQLException {
        connection.rollback();
        Statements.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        Statements.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        List<String> status =
                Statements.list(connection, "SHOW SESSION STATUS LIKE 'Binlog_snapshot_%'", row -> row.getString(2));
        connection.rollback();
        return new Binlog(status.get(0), Long.parseLong(status.get(1)));
    }

    boolean covers(String database) {
        return only.isEmpty() ? !ignored.contains(database) : only.contains(database);
    }

    /** What the names of its files start with. */
    String series() {
        return file.substring(0, file.lastIndexOf('.'));
    }

    /** As a {@link LogPosition} has it. */
    String at() {
        return LogPosition.spell(Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << OFFSET_BITS | offset);
    }

    /** Another place in the same log. */
    Binlog at(String position) {
        long number = LogPosition.number(position);
        return new Binlog(
                String.format(Locale.ROOT, "%s.%06d", series(), number >>> OFFSET_BITS),
                number & ((1L << OFFSET_BITS) - 1));
    }

    /** An event tells only the low 32 bits of where it ends. */
    Binlog movedTo(long lowBits) {
        return new Binlog(file, offset + ((lowBits - offset) & 0xFFFF_FFFFL));
    }
}
