package io.lakeferry.core.destination;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A system that tables are written to: many stage, one commits. Safe for use by several threads and processes. */
public interface Destination extends AutoCloseable {
    /** Fails if tables could not be written. Changes nothing. */
    void checkWritable();

    /** Reports what a load would start from, or refuses a table that cannot be written that way. Changes nothing. */
    TableState inspect(TableName table, TableSettings settings);

    /** Whether any of its tables refer to others. */
    default boolean hasLinks() {
        return false;
    }

    /** The tables that refer to each other, and so must commit together: each group as indexes into the list. */
    default List<List<Integer>> linkedGroups(List<TableName> tables) {
        return List.of();
    }

    /** Starts to stage one attempt at a split. Nothing becomes visible to readers. */
    Staging stage(Load load, int split, int attempt);

    /**
     * Applies the staged splits and makes them and the new position visible at once, provided that the table's token
     * is still the one that the load started from. Calling it again after it took effect succeeds and changes nothing.
     *
     * @throws LakeferryException if it was refused. After any failure, only {@link #abort} or a later commit may delete
     *     what was staged
     */
    Outcome commit(Load load, List<StagedSplit> splits);

    /** Commits the loads of a linked group, all or none. */
    default List<Outcome> commitTogether(List<StagedLoad> loads) {
        throw new UnsupportedOperationException("this destination links no tables");
    }

    /** Deletes what a load staged, unless it was committed. No commit of that load may be running or follow. */
    void abort(Load load);

    /** Records, for the job's next run, a reset of the table as it was {@code found}. Loads that have begun will fail. */
    void reset(String job, TableName table, TableState found, Bookmark bookmark);

    /** Compares the table with all rows of the source, given as batches in local files. Changes nothing. */
    Comparison compare(Load load, List<Path> batches, Path scratchFolder);

    /** The table as a reader sees it, or empty if there is none. */
    Optional<Preview> preview(TableName table, int maxRows);

    /** Reads the destination's own tables. */
    default Source asSource() {
        throw ErrorCode.INVALID_JOB.exception(
                "tablesFrom needs a database, and the destination is none",
                "Keep the list in the source, with 'side: source'.");
    }

    /** The tables that a job's runs have left uncopied; empty if no run is on record. */
    Optional<List<String>> failedTables(String job);

    /** @param tables null to take the job's runs off the record */
    void recordFailedTables(String job, @Nullable List<String> tables);

    @Override
    default void close() {}
}
