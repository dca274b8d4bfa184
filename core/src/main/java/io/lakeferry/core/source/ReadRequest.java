package io.lakeferry.core.source;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.TableSettings;

/** What a load wants from a source. A full read has no use for {@code start}. */
public record ReadRequest(Relation relation, TableSettings settings, Start start) {
    public static ReadRequest everything(Relation relation) {
        return new ReadRequest(relation, TableSettings.DEFAULT, new Start.Everything());
    }

    public void requireFitForDatabase() {
        if (start instanceof Start.InFiles) {
            throw ErrorCode.INVALID_JOB.exception(
                    "'path' and 'read: newFiles' need a folder as the source",
                    "Name a database's table with 'from', and read it in full, by watermark or by cdc.");
        }
    }

    public ReadRequest startingAt(Start newStart) {
        return new ReadRequest(relation, settings, newStart);
    }
}
