package io.lakeferry.core.source;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;

/** A change of a table that its log does not show. */
public record Drift(Kind kind, String reason) {
    /** From the least to the most grave. */
    public enum Kind {
        /** It usually leaves the values as they were. */
        DOUBT,
        /** Rows have other values now, but the log can still be followed. */
        VALUES,
        /** The log no longer leads from the position to the table. */
        BREAK;

        public Drift because(String reason) {
            return new Drift(this, reason);
        }
    }

    /** False if the table is to go on from its position all the same. */
    public boolean interrupts(ReadRequest request) {
        boolean accepted = ((Start.InLog) request.start()).fingerprint() == null;
        return switch (kind) {
            case DOUBT -> !accepted && request.settings().write() == WriteMode.MERGE;
            case VALUES -> !accepted;
            case BREAK -> true;
        };
    }

    /** A mirror is loaded again. A history or a list of changes would lose the versions that are waiting, and so stops. */
    public Source.Planned reload(Source source, ReadRequest request, int readers, Cancellation cancellation) {
        if (request.settings().write() != WriteMode.MERGE) {
            throw ErrorCode.POSITION_INVALID.exception(
                    reason + ", and the log does not show what that did to the rows",
                    "Run 'lakeferry reset' with --keep-rows to load the table's present rows."
                            + (kind == Kind.BREAK
                                    ? ""
                                    : " To take the changes that are waiting, first reset it with --keep-position and run the job."));
        }
        Source.Planned planned =
                source.plan(request.startingAt(((Start.InLog) request.start()).afresh()), readers, cancellation);
        return new Source.Planned(
                planned.plan().withNote(reason + ", so all rows are read and merged"), planned.release());
    }
}
