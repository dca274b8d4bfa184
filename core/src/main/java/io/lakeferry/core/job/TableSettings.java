package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table is copied, with the job's defaults applied. Settings that its modes do not use are empty.
 *
 * @param writeSpelledOut whether the job names the write mode, which is its consent to replace rows of other writers
 * @param key empty for the primary key
 * @param deleteFlag the column that marks a deleted row, which then stays
 */
public record TableSettings(
        ReadMode read,
        WriteMode write,
        boolean writeSpelledOut,
        @Nullable WatermarkSettings watermark,
        List<String> key,
        @Nullable String where,
        boolean deleteMissing,
        @Nullable String deleteFlag,
        ColumnSettings columns,
        StorageSettings storage) {
    public static final TableSettings DEFAULT = fullCopy(WriteMode.OVERWRITE, false);

    /** A stored run may lack any of the optional settings. */
    public TableSettings {
        key = requireNonNullElse(key, List.of());
        columns = requireNonNullElse(columns, ColumnSettings.NONE);
        storage = requireNonNullElse(storage, StorageSettings.NONE);
    }

    public static TableSettings fullCopy(WriteMode write, boolean spelledOut) {
        return new TableSettings(
                ReadMode.FULL,
                write,
                spelledOut,
                null,
                List.of(),
                null,
                false,
                null,
                ColumnSettings.NONE,
                StorageSettings.NONE);
    }

    /** Whether rows that arrive are compared with those that the table has. */
    public boolean matchesRows() {
        return read.rereadsRows() || write.isKeyed();
    }

    /** @param place empty if the caller adds it */
    public void requireFitForFiles(String place) {
        if (read.rereadsRows() || where != null) {
            Problem problem = ErrorCode.INVALID_JOB.problem(
                    (where == null ? "'read: " + read + "'" : "'where'") + " needs a database as the source",
                    "Read files and Delta tables whole, with 'read: full' or 'read: newFiles'.");
            throw (place.isEmpty() ? problem : problem.at(place)).exception();
        }
    }

    public boolean followsLog() {
        return read == ReadMode.CDC;
    }

    /** Whether the table has a row for each change. */
    public boolean listsChanges() {
        return followsLog() && write == WriteMode.APPEND;
    }

    /** Whether the table is meant to keep rows that the source no longer has. */
    public boolean keepsOldRows() {
        return write == WriteMode.APPEND || write == WriteMode.HISTORY || deleteFlag != null;
    }
}
