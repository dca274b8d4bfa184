package io.lakeferry.core.source;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.job.NamePattern;
import java.util.List;
import java.util.Optional;

/** A system that rows are read from. Safe for use by several threads; failures are {@link LakeferryException}s. */
public interface Source extends AutoCloseable {
    Catalogue catalogue(Cancellation cancellation);

    /** Only what the patterns can select. */
    default Catalogue catalogue(List<NamePattern> patterns, Cancellation cancellation) {
        return catalogue(cancellation).narrowedTo(patterns);
    }

    /**
     * Finds the columns and the window, and cuts the relation into splits.
     *
     * @param readers how many splits can be read at once
     */
    Planned plan(ReadRequest request, int readers, Cancellation cancellation);

    /** The window of a request, if it is quick to tell that it holds just what the last run copied. */
    default Optional<Window> idleWindow(ReadRequest request, Cancellation cancellation) {
        return Optional.empty();
    }

    /**
     * Writes every row of a split to the sink. Any process may do so, any number of times, while the plan is held.
     *
     * @return the number of rows, as counted by the source where it can
     */
    long read(TableRead read, String split, RowSink sink, Cancellation cancellation);

    /** For a source whose plans may have a {@link LogPlan}. */
    default ChangeLog log(LogSettings settings) {
        throw hasNoLog();
    }

    static LakeferryException hasNoLog() {
        return ErrorCode.INVALID_JOB.exception(
                "'read: cdc' needs PostgreSQL, SQL Server, MySQL or MariaDB as the source",
                "Use 'read: watermark' or 'read: full'.");
    }

    @Override
    void close();

    /** A plan, and the hold on its snapshot. Once it is closed, splits that share a snapshot cannot start. */
    record Planned(ReadPlan plan, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }
}
