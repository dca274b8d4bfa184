package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.type.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a Delta table is laid out. A feature that the table already has is honoured without its setting.
 *
 * @param schemaFolder null to have one just where the name has a schema
 */
public record StorageSettings(
        List<String> partitionBy,
        boolean deletionVectors,
        boolean columnMapping,
        boolean timestampNtz,
        boolean typeWidening,
        @Nullable Boolean schemaFolder) {
    public static final StorageSettings NONE = new StorageSettings(List.of(), false, false, false, false, null);

    /** Where a lakehouse with schemas keeps the tables that name none. */
    private static final String DEFAULT_SCHEMA = "dbo";

    /** The name that a table gets in this layout. */
    public TableName place(TableName table) {
        return schemaFolder == null
                ? table
                : new TableName(schemaFolder ? requireNonNullElse(table.schema(), DEFAULT_SCHEMA) : null, table.name());
    }
}
