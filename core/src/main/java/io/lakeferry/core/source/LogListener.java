package io.lakeferry.core.source;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.type.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Takes a log's committed transactions, in their order, from one thread at a time. It may block to hold the log back. */
public interface LogListener {
    void change(TableName table, Change change);

    /**
     * The table has changed in a way that the log does not show.
     *
     * @param column null if it may concern any, and the table's further changes cannot be read
     */
    void hidden(TableName table, @Nullable String column, String reason);

    /** See {@link LogPosition#definition}. */
    void redefined(TableName table, String definition);

    /**
     * Ends a transaction, or tells that there was none up to this position.
     *
     * @param transaction its number, where a {@link LogPosition.Snapshot} may list it
     */
    void commit(String at, Instant time, int transaction);

    /** Nothing more will come. May be called from any thread. */
    void failed(Problem problem);
}
