package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a vendor's tables are listed, described and read through result sets. */
public interface RowAccess {
    /** Copies one value of the current row. */
    interface Reader {
        void copy(ResultSet row, int position, ColumnSink sink) throws SQLException;
    }

    /**
     * @param key indexed columns that never change and are never NULL; perhaps none
     * @param clustered whether the rows are stored in their order
     */
    record Layout(
            List<String> key, boolean clustered, @Nullable Long estimatedRows) {
        public static final Layout UNKNOWN = new Layout(List.of(), false, null);
    }

    /**
     * @param select gives the columns of a read, in the forms that their readers take
     * @param unsteady the remedy, if the select could miss or repeat a row that an update moves. Its rows count only if
     *     a second read gives the same.
     */
    record Scan(String select, @Nullable String unsteady) {}

    Catalogue catalogue(Connection connection) throws SQLException;

    List<SourceColumn> describe(Connection connection, Relation relation) throws SQLException;

    default Layout layout(Connection connection, Relation relation) throws SQLException {
        return Layout.UNKNOWN;
    }

    /** The relation's columns as they are now, as far as that matters for decoding those of a read. */
    default List<SourceColumn> describeAgain(Connection connection, TableRead read) throws SQLException {
        return describe(connection, read.relation());
    }

    /** @param watermark the column whose window is read, if that is all of the split */
    Scan scan(Connection connection, TableRead read, @Nullable String condition, @Nullable String watermark)
            throws SQLException;

    /** How many rows the driver may hold at once. */
    default int fetchRows(List<SourceColumn> columns) {
        return 2000;
    }

    Reader reader(SourceColumn column);

    /** For messages about a row. */
    default String shown(ResultSet row, int position) throws SQLException {
        return requireNonNullElse(row.getString(position), "NULL");
    }
}
