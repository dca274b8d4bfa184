package io.lakeferry.connector.delta;

import io.delta.kernel.data.Row;
import io.delta.kernel.utils.FileStatus;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.storage.Folder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file that is part of the table.
 *
 * @param partitionValues by stored name, in the text of the log
 * @param statistics in the JSON form of the log
 */
record LiveFile(
        Row scanRow,
        FileStatus status,
        Map<String, @Nullable String> partitionValues,
        String statistics,
        long deletedRows) {
    /** Relative to the table's folder. */
    String name() {
        return FolderFileIo.name(status.getPath());
    }

    boolean isOwn() {
        return DataFileName.parse(name().substring(name().lastIndexOf('/') + 1)).isPresent();
    }

    /** Those that are deleted included. */
    long storedRows(Folder folder) {
        Long recorded = FileStatistics.parse(statistics).numRecords();
        return recorded != null
                ? recorded
                : DeltaDestination.explained(
                        folder,
                        () -> ParquetFooter.read(new StoredFile(folder, name()).data())
                                .rows());
    }
}
