package io.lakeferry.core.destination;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;

/** What {@code lakeferry reset} asked the next run to do. */
public enum Reset {
    /** Read everything, and replace the table. */
    REPLACE,
    /** Read everything, and keep the rows that the source no longer has. */
    KEEP_ROWS,
    /** Go on from the position, whatever has changed in the job or the table. */
    KEEP_POSITION;

    public static LakeferryException overtaken() {
        return ErrorCode.COMMIT_CONFLICT.exception(
                "the table was written while it was being reset", "Reset it again when no run is in progress.");
    }
}
