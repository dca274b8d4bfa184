package io.lakeferry.core.source;

import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * @param sourceType the source's own name for the type
 * @param key whether the column is part of the primary key, by which messages name a row
 * @param sql null where the source tells no more than the type
 */
public record SourceColumn(
        String name,
        String sourceType,
        ColumnType type,
        boolean key,
        @Nullable SqlColumn sql) {
    public static SourceColumn of(String name, String sourceType, ColumnType type, SqlColumn sql) {
        return new SourceColumn(name, sourceType, type, sql.keyPosition() > 0, sql);
    }

    public SqlColumn declared() {
        return sql == null ? SqlColumn.nullable(SqlType.holding(type)) : sql;
    }
}
