package io.lakeferry.core.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.type.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item under {@code tables:}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface TableEntry {
    /** File and line, for messages. */
    String place();

    TableSettings settings();

    record Named(String place, NamePattern from, @Nullable TableName to, TableSettings settings)
            implements TableEntry {}

    /** @param toSchema the schema that the tables go to, or null to keep their own */
    record Wildcard(
            String place,
            NamePattern from,
            List<NamePattern> exclude,
            @Nullable String toSchema,
            TableSettings settings)
            implements TableEntry {}

    record Query(String place, String sql, TableName to, TableSettings settings) implements TableEntry {}

    /** @param badRowsOf if the table is for another's bad rows, the columns of that one */
    record Files(
            String place,
            PathPattern path,
            FileSettings files,
            @Nullable ColumnSettings badRowsOf,
            TableName to,
            TableSettings settings)
            implements TableEntry {}
}
