package io.lakeferry.core.source;

import io.lakeferry.core.job.TableSettings;

/** What a load wants from a source. A full read has no use for {@code start}. */
public record ReadRequest(Relation relation, TableSettings settings, Start start) {
    public static ReadRequest everything(Relation relation) {
        return new ReadRequest(relation, TableSettings.DEFAULT, new Start.Everything());
    }

    public ReadRequest startingAt(Start newStart) {
        return new ReadRequest(relation, settings, newStart);
    }
}
