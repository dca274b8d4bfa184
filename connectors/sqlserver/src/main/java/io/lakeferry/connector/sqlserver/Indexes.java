package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** The indexes of a table that say which of its columns tell a row from all others. */
record Indexes(List<Index> all) {
    record Index(String name, boolean clustered, boolean primary, boolean unique, List<String> columns) {}

    private record Part(
            String index, boolean clustered, boolean primary, boolean unique, String column, boolean nullable) {}

    private static final String PARTS = """
            SELECT i.name, i.type, i.is_primary_key, i.is_unique, c.name, c.is_nullable
            FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.object_id = OBJECT_ID(?) AND i.type IN (1, 2) AND k.key_ordinal > 0 AND i.is_disabled = 0 AND i.has_filter = 0
            ORDER BY i.index_id, k.key_ordinal""";

    /** Those with a nullable column are left out. */
    static Indexes of(Connection connection, TableName table) throws SQLException {
        return new Indexes(Statements.list(
                        connection,
                        PARTS,
                        row -> new Part(
                                row.getString(1),
                                row.getInt(2) == 1,
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getString(5),
                                row.getBoolean(6)),
                        TransactSql.SQL.table(table))
                .stream()
                .collect(groupingBy(Part::index, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .filter(parts -> parts.stream().noneMatch(Part::nullable))
                .map(parts -> new Index(
                        parts.get(0).index(),
                        parts.get(0).clustered(),
                        parts.get(0).primary(),
                        parts.get(0).unique(),
                        parts.stream().map(Part::column).toList()))
                .toList());
    }

    List<String> primaryKey() {
        return all.stream()
                .filter(Index::primary)
                .map(Index::columns)
                .findFirst()
                .orElse(List.of());
    }

    /**
     * An index in which no row ever moves: its columns are those that identify a row, by the primary key or, without
     * one, by a unique index. The clustered one is best.
     */
    Optional<Index> stable() {
        List<String> primary = primaryKey();
        return all.stream()
                .filter(index -> primary.isEmpty()
                        ? index.unique()
                        : index.primary() || (index.clustered() && primary.containsAll(index.columns())))
                .min(Comparator.comparing(index -> !index.clustered()));
    }
}
