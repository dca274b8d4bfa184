package io.lakeferry.batches.read;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet file of a table or of a batch.
 *
 * @param fixed the columns that have one value throughout and are not in the file, by their folded names
 * @param byId whether its columns are found by their ids, and not by their stored names
 */
public record DataFile(Path path, Map<String, Optional<Object>> fixed, boolean byId) {
    public static DataFile of(Path path) {
        return new DataFile(path, Map.of(), false);
    }
}
