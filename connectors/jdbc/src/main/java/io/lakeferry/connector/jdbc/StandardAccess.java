package io.lakeferry.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import java.io.Reader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads through standard JDBC alone, which does not tell how a table could be cut into splits. */
final class StandardAccess implements RowAccess {
    private static final Set<String> TABLE_TYPES = Set.of("TABLE", "BASE TABLE", "VIEW", "MATERIALIZED VIEW");

    private final Dialect dialect;

    StandardAccess(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Catalogue catalogue(Connection connection) throws SQLException {
        List<TableName> tables = new ArrayList<>();
        List<TableName> namedOnly = new ArrayList<>();
        try (ResultSet rows = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (rows.next()) {
                TableName table = new TableName(rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"));
                boolean ordinary = TABLE_TYPES.contains(rows.getString("TABLE_TYPE"))
                        && !"information_schema".equalsIgnoreCase(table.schema());
                (ordinary ? tables : namedOnly).add(table);
            }
        }
        return new Catalogue(
                tables, namedOnly, Stream.ofNullable(connection.getSchema()).toList());
    }

    @Override
    public List<SourceColumn> describe(Connection connection, Relation relation) throws SQLException {
        Map<String, Integer> key = primaryKey(connection, relation);
        try (PreparedStatement statement =
                connection.prepareStatement(dialect.sql(connection).select(relation))) {
            ResultSetMetaData metadata = statement.getMetaData();
            if (metadata == null) {
                throw ErrorCode.SOURCE_REFUSED.exception("the statement gives no rows", "Use a SELECT.");
            }
            List<SourceColumn> columns = new ArrayList<>();
            for (int position = 1; position <= metadata.getColumnCount(); position++) {
                String name = metadata.getColumnLabel(position);
                ColumnType type = JdbcTypes.of(metadata, position);
                // A query may give NULL in a column that has none in its table.
                boolean notNull = relation instanceof Relation.Table
                        && !key.isEmpty()
                        && metadata.isNullable(position) == ResultSetMetaData.columnNoNulls;
                columns.add(SourceColumn.of(
                        name,
                        metadata.getColumnTypeName(position),
                        type,
                        new SqlColumn(
                                JdbcTypes.declared(metadata, position, type),
                                notNull,
                                key.getOrDefault(name, 0),
                                SqlColumn.Filling.NONE)));
            }
            return columns;
        }
    }

    private static Map<String, Integer> primaryKey(Connection connection, Relation relation) throws SQLException {
        Map<String, Integer> key = new HashMap<>();
        if (relation instanceof Relation.Table table) {
            try (ResultSet rows = connection
                    .getMetaData()
                    .getPrimaryKeys(
                            connection.getCatalog(),
                            table.name().schema(),
                            table.name().name())) {
                while (rows.next()) {
                    key.put(rows.getString("COLUMN_NAME"), Math.max(1, rows.getInt("KEY_SEQ")));
                }
            }
        }
        return key;
    }

    @Override
    public Scan scan(Connection connection, TableRead read, @Nullable String condition, @Nullable String watermark)
            throws SQLException {
        return new Scan(select(connection, read, condition), null);
    }

    private String select(Connection connection, TableRead read, @Nullable String condition) throws SQLException {
        SqlText sql = dialect.sql(connection);
        // Not every statement that gives rows may stand in brackets.
        return condition == null && read.columns().equals(describe(connection, read.relation()))
                ? sql.select(read.relation())
                : sql.select(
                        read.columns().stream()
                                .map(column -> sql.identifier(column.name()))
                                .collect(joining(", ")),
                        read.relation(),
                        condition);
    }

    @Override
    public Reader reader(SourceColumn column) {
        return JdbcTypes.reader(column.type());
    }
}
