package io.lakeferry.core.destination;

import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.security.SecureRandom;
import java.util.List;

/**
 * One attempt to bring a table from one commit to the next.
 *
 * @param columns those of the batches, in the source's order
 * @param token names this load in the table; never reused, and larger than {@code baseToken}
 * @param baseToken the token that the table must still have at the commit
 * @param baseVersion the table's version when the load started
 */
public record Load(
        String job,
        String runId,
        TableName table,
        TableSettings settings,
        List<Column> columns,
        long token,
        long baseToken,
        long baseVersion) {
    /** Rivals pick the same step once in 17 billion races, and a table can take a billion commits. */
    private static final long MAX_TOKEN_STEP = 1L << 34;

    private static final SecureRandom RANDOM = new SecureRandom();

    public static Load startingFrom(
            TableState state, String job, String runId, TableName table, TableSettings settings, List<Column> columns) {
        long token = state.token() + 1 + RANDOM.nextLong(MAX_TOKEN_STEP);
        return new Load(job, runId, table, settings, columns, token, state.token(), state.version());
    }
}
