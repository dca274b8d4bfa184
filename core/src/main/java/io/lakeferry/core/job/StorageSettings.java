package io.lakeferry.core.job;

import java.util.List;

/** How a Delta table is laid out. A feature that the table already has is honoured without its setting. */
public record StorageSettings(
        List<String> partitionBy,
        boolean deletionVectors,
        boolean columnMapping,
        boolean timestampNtz,
        boolean typeWidening) {
    public static final StorageSettings NONE = new StorageSettings(List.of(), false, false, false, false);
}
