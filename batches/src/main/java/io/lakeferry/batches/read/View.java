package io.lakeferry.batches.read;

import io.lakeferry.core.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which columns of a file are read, and as what types. A column that the file lacks is NULL.
 *
 * @param fixed values that stand in for those of the file, by the folded names of their columns
 */
public record View(List<Column> columns, Map<String, Optional<Object>> fixed) {
    public static View of(List<Column> columns) {
        return new View(columns, Map.of());
    }
}
