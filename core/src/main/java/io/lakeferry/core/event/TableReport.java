package io.lakeferry.core.event;

import io.lakeferry.core.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param name the table's {@code to}
 * @param rowsRead once the table has ended, without the rows that a watermark read took again only as a safeguard
 * @param rowsWritten zero until the table is committed
 * @param estimatedRows the source's guess, for progress bars
 * @param log null unless the table follows one
 */
public record TableReport(
        String name,
        Status status,
        long rowsRead,
        long rowsWritten,
        long rowsDeleted,
        long bytesWritten,
        @Nullable Long estimatedRows,
        long durationMs,
        List<String> notes,
        @Nullable LogReport log,
        @Nullable Problem error) {
    public TableReport withError(@Nullable Problem problem) {
        return new TableReport(
                name,
                status,
                rowsRead,
                rowsWritten,
                rowsDeleted,
                bytesWritten,
                estimatedRows,
                durationMs,
                notes,
                log,
                problem);
    }
}
