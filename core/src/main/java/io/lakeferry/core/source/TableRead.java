package io.lakeferry.core.source;

import io.lakeferry.core.error.ErrorCode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all splits of a table have in common.
 *
 * @param columns those that are read, in the order of the sink
 * @param condition which rows, in the connector's own terms; null for all
 * @param snapshot the connector's own description of the snapshot that the splits share, if they do
 */
public record TableRead(
        Relation relation,
        List<SourceColumn> columns,
        @Nullable String condition,
        @Nullable String snapshot) {
    /** Guards a reader against decoding by types that no longer hold. */
    public void requireUnchanged(List<SourceColumn> current) {
        if (!Set.copyOf(current).containsAll(columns)) {
            throw ErrorCode.SNAPSHOT_LOST.exception(
                    "the table's columns changed while it was copied", "Run the job again when the change is done.");
        }
    }
}
