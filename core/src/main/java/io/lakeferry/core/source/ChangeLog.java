package io.lakeferry.core.source;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A source's record of what changes in its tables, as one job sees it. Failures are {@link LakeferryException}s. */
public interface ChangeLog {
    /** Writes one value, in the type that a full read gives its column. */
    interface Decoder {
        /** @throws ValueException if a full read would fail on it too */
        void decode(byte[] value, ColumnSink sink);
    }

    interface Reading extends AutoCloseable {
        /**
         * Returns the present end of the log. The listener will get a commit at or beyond it.
         *
         * @param patient whether to wait for a log that trails the tables until it has all that is committed now
         */
        String mark(boolean patient, Cancellation cancellation);

        /** As {@link ChangeLog#acknowledge}, but in its own time. */
        default void acknowledge(String at) {}

        @Override
        void close();
    }

    /**
     * What the source keeps for a job until it is told otherwise. Positions in such a log count bytes.
     *
     * @param bytes includes what the source has yet to let go of
     */
    record Retention(String acknowledged, String end, long bytes) {
        public long bytesAfter(String at) {
            return LogPosition.number(end) - LogPosition.number(at);
        }
    }

    /** Starts to hand over the transactions that follow the earliest of the positions. */
    Reading open(Map<TableName, LogPosition> tables, LogListener listener, Cancellation cancellation);

    /** One for each column of the read. */
    List<Decoder> decoders(TableRead read, Cancellation cancellation);

    /** Empty where the source keeps its log by rules of its own. */
    default Optional<Retention> retention(Cancellation cancellation) {
        return Optional.empty();
    }

    /** Lets the source forget the log up to a position. No reading may be open. */
    default void acknowledge(String at, Cancellation cancellation) {}

    /** Lets the source forget the job. Returns what was given up, in words. */
    default Optional<String> release(Cancellation cancellation) {
        return Optional.empty();
    }
}
