package io.lakeferry.core.event;

import io.lakeferry.core.error.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param name the table's {@code to}
 * @param rowsRead once the table has ended, without the rows that a watermark read took again only as a safeguard
 * @param rowsWritten those inserted and those updated; zero until the table is committed
 * @param estimatedRows the source's guess, for progress bars
 * @param readMs planning and reading, with the staging that goes on meanwhile
 * @param writeMs committing
 * @param log null unless the table follows one
 */
public record TableReport(
        String name,
        Status status,
        long rowsRead,
        long rowsWritten,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted,
        long filesRead,
        long filesWritten,
        long bytesWritten,
        @Nullable Long estimatedRows,
        @Nullable Instant startedAt,
        long durationMs,
        long readMs,
        long writeMs,
        long rowsPerSecond,
        List<String> notes,
        @Nullable Positions position,
        @Nullable LogReport log,
        @Nullable Problem error) {

    public TableReport with(@Nullable Positions newPosition, @Nullable Problem newError) {
        return new TableReport(
                name,
                status,
                rowsRead,
                rowsWritten,
                rowsInserted,
                rowsUpdated,
                rowsDeleted,
                filesRead,
                filesWritten,
                bytesWritten,
                estimatedRows,
                startedAt,
                durationMs,
                readMs,
                writeMs,
                rowsPerSecond,
                notes,
                newPosition,
                log,
                newError);
    }
}
