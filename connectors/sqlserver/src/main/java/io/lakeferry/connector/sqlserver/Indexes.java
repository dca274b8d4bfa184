package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A table's indexes, as far as they tell a row from all others, or keep it in its place during a scan. */
record Indexes(List<Index> all) {
    record Index(
            String name, boolean clustered, boolean primary, boolean unique, boolean nullable, List<String> columns) {}

    private record Part(
            String index, boolean clustered, boolean primary, boolean unique, String column, boolean nullable) {}

    private static final String PARTS = """
            SELECT i.name, i.type, i.is_primary_key, i.is_unique, c.name, c.is_nullable
            FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.object_id = OBJECT_ID(?) AND i.type IN (1, 2) AND k.key_ordinal > 0 AND i.is_disabled = 0 AND i.has_filter = 0
            ORDER BY i.index_id, k.key_ordinal""";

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
                .map(parts -> new Index(
                        parts.get(0).index(),
                        parts.get(0).clustered(),
                        parts.get(0).primary(),
                        parts.get(0).unique(),
                        parts.stream().anyMatch(Part::nullable),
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
                .filter(index -> !index.nullable())
                .filter(index -> primary.isEmpty()
                        ? index.unique()
                        : index.primary() || (index.clustered() && primary.containsAll(index.columns())))
                .min(Comparator.comparing(index -> !index.clustered()));
    }

    /**
     * An index that leads to a window, and in which a row moves only with its watermark, and so into the next window.
     * The server ends the key of an index that is not unique with the clustered one's.
     */
    Optional<Index> alongWatermark(String watermark) {
        Set<String> steady = new HashSet<>(Set.of(watermark));
        stable().ifPresent(index -> steady.addAll(primaryKey().isEmpty() ? index.columns() : primaryKey()));
        boolean steadyEnd =
                all.stream().filter(Index::clustered).allMatch(index -> steady.containsAll(index.columns()));
        return all.stream()
                .filter(index -> index.columns().get(0).equalsIgnoreCase(watermark))
                .filter(index -> steady.containsAll(index.columns()) && (index.unique() || steadyEnd))
                .min(Comparator.comparing(index -> !index.clustered()));
    }
}
