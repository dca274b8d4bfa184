package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.toCollection;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.connector.jdbc.write.RowBytes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A batch as a bulk copy. The driver declares the columns and ends the load, but the rows are written past it: it takes
 * an object for each value, and dates and times only as text or through the JVM's zone and a calendar with a gap.
 */
final class BulkRows implements ISQLServerBulkData {
    private static final long serialVersionUID = 1;
    private static final byte ROW_TOKEN = (byte) 0xD1;

    private final transient Connection connection;
    private final transient BatchRows rows;
    private final transient List<BulkType> types;

    private BulkRows(Connection connection, BatchRows rows) {
        this.connection = connection;
        this.rows = rows;
        this.types = rows.columns().stream().map(BulkType::of).toList();
    }

    static void load(Connection connection, String table, BatchRows rows) throws SQLException {
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setBulkCopyTimeout(0);
        options.setKeepNulls(true);
        // Several loads share this lock on a table without indexes.
        options.setTableLock(true);
        try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
            copy.setBulkCopyOptions(options);
            copy.setDestinationTableName(table);
            // A staging table may have more columns, which the commit fills.
            for (int position = 1; position <= rows.columns().size(); position++) {
                copy.addColumnMapping(position, position);
            }
            copy.writeToServer(new BulkRows(connection, rows));
        } catch (SQLServerException e) {
            // The driver wraps a failure of its source, which hides that a connection was lost.
            throw e.getCause() instanceof SQLException cause ? cause : e;
        }
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return IntStream.rangeClosed(1, types.size()).boxed().collect(toCollection(TreeSet::new));
    }

    @Override
    public String getColumnName(int position) {
        return rows.names().get(position - 1);
    }

    @Override
    public int getColumnType(int position) {
        return types.get(position - 1).code();
    }

    @Override
    public int getPrecision(int position) {
        BulkType type = types.get(position - 1);
        return type.isMax() ? Integer.MAX_VALUE : type.size();
    }

    @Override
    public int getScale(int position) {
        return types.get(position - 1).scale();
    }

    /** The driver asks for the first row when it has declared the columns. */
    @Override
    public boolean next() throws SQLException {
        OpenRequest.append(
                connection,
                new RowBytes(rows, index -> new TdsCells(types.get(index)), new byte[0], new byte[] {ROW_TOKEN}));
        return false;
    }

    @Override
    public Object[] getRowData() {
        throw new IllegalStateException("the rows have been written");
    }
}
