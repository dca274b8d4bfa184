package io.lakeferry.core.source;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of some whole transactions' changes to one table before they are read.
 *
 * @param overlaps whether the table may have some of them already; only their net effect is then applied
 * @param truncatedAt when the table was first emptied, if it was
 * @param partial the columns that an update left untouched, and whose value the log therefore lacks
 */
public record ChangeSet(
        long count, boolean overlaps, @Nullable Instant truncatedAt, List<String> partial) {
    public ChangeSet withPartial(List<String> columns) {
        return new ChangeSet(count, overlaps, truncatedAt, columns);
    }
}
