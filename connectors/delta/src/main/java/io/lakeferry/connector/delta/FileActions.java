package io.lakeferry.connector.delta;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one log entry does to the table's files. */
record FileActions(List<LiveFile> removed, List<Masked> masked, List<NewFile> added) {
    static final FileActions NONE = new FileActions(List.of(), List.of(), List.of());

    /** A file that stays, with a new deletion vector. */
    record Masked(LiveFile file, DeletionVectors.Vector vector, String statistics) {}

    /** @param statistics in the JSON form of the log */
    record NewFile(
            String name, Map<String, @Nullable String> partitionValues, long rows, long bytes, String statistics) {}

    long addedRows() {
        return added.stream().mapToLong(NewFile::rows).sum();
    }
}
