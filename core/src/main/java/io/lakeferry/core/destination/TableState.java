package io.lakeferry.core.destination;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A destination table as a load finds it.
 *
 * @param version the destination's own version of the table, or {@link #ABSENT}
 * @param token the token of Lakeferry's last commit, or 0
 * @param owner the job that made that commit
 * @param holdsForeignRows whether the table has rows that its owner did not write
 * @param forbiddenCharacters those that a column name cannot hold
 * @param batchBytes the size that the destination wants its batches to have
 */
public record TableState(
        long version,
        List<Column> columns,
        long token,
        @Nullable String owner,
        boolean holdsForeignRows,
        String forbiddenCharacters,
        long batchBytes) {
    public static final long ABSENT = -1;

    public boolean exists() {
        return version != ABSENT;
    }

    /** Refuses a write that would destroy or mix up what the job does not own. */
    public void requireWritableBy(String job, TableSettings settings) {
        if (owner != null && !owner.equals(job)) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table belongs to the job '" + owner + "'",
                    "Choose another 'to', use that job's name, or drop the table.");
        }
        if (holdsForeignRows && settings.write() == WriteMode.OVERWRITE && !settings.writeSpelledOut()) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table has rows that this job did not write",
                    "Spell out 'write: overwrite' to replace them, or choose another 'to'.");
        }
    }
}
