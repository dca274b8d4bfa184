package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * One of the at most two change tables that the capture job fills for a table. Positions are its LSNs.
 *
 * @param start the first position that it has
 */
record CaptureInstance(String name, long objectId, String start) {
    static final String NO_POSITION = "0".repeat(20);

    /** Oldest first. */
    static List<CaptureInstance> of(Connection connection, TableName table) throws SQLException {
        return Statements.list(
                connection,
                "SELECT capture_instance, object_id, start_lsn FROM cdc.change_tables WHERE source_object_id = OBJECT_ID(?) ORDER BY create_date",
                row -> new CaptureInstance(row.getString(1), row.getLong(2), position(row, 3)),
                TransactSql.SQL.table(table));
    }

    static String position(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? NO_POSITION : HexFormat.of().formatHex(bytes);
    }

    static String position(Connection connection, String select) throws SQLException {
        return Statements.list(connection, select, row -> position(row, 1)).get(0);
    }

    /** The latest position from which nothing is missing in this instance. */
    String beforeStart() {
        BigInteger before = new BigInteger(start, 16).subtract(BigInteger.ONE).max(BigInteger.ZERO);
        return String.format(Locale.ROOT, "%020x", before);
    }

    String table() {
        return TransactSql.SQL.table(new TableName("cdc", name + "_CT"));
    }

    /** By their folded names. */
    Set<String> columns(Connection connection) throws SQLException {
        return Set.copyOf(Statements.list(
                connection,
                "SELECT column_name FROM cdc.captured_columns WHERE object_id = ?",
                row -> Column.fold(row.getString(1)),
                objectId));
    }
}
