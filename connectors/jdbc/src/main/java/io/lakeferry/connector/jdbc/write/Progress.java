package io.lakeferry.connector.jdbc.write;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's row in its schema's progress table. This is a stored format: see docs/databases.md before changing it.
 *
 * @param tokens the table's latest, in order, ending with this commit's
 * @param identity the database's own for the table, where it has one
 * @param rows how many the table had
 * @param highest the highest watermark among them
 * @param holdsForeignRows whether rows of other writers were in the table then, and stayed
 * @param origins as in {@link SqlTable}
 * @param outcome the answer to a repeated commit; absent after a reset
 */
record Progress(
        int format,
        String job,
        String runId,
        Instant committedAt,
        long version,
        List<Long> tokens,
        String identity,
        long rows,
        @Nullable String highest,
        boolean holdsForeignRows,
        Map<String, String> origins,
        Bookmark bookmark,
        @Nullable Outcome outcome) {
    static final int FORMAT = 1;
    private static final int KEPT_TOKENS = 64;

    private record Header(int format) {}

    /** Letter case does not tell tables apart, as some databases do not keep it. */
    static String key(TableName table) {
        return Json.digest(Column.fold(table.name()));
    }

    static Optional<Progress> read(Session session, TableName table) throws SQLException {
        return new ProgressTable(session, table.schema()).read(key(table)).map(json -> {
            int format = Json.parse(json, Header.class).format();
            if (format != FORMAT) {
                throw ErrorCode.TABLE_UNSUPPORTED.exception(
                        "the table's position has format " + format + ", which this release does not know",
                        "Use the release of Lakeferry that wrote it.");
            }
            return Json.parse(json, Progress.class);
        });
    }

    void write(Session session, TableName table) throws SQLException {
        new ProgressTable(session, table.schema()).write(key(table), Json.toText(this));
    }

    long token() {
        return tokens.get(tokens.size() - 1);
    }

    static List<Long> tokensAfter(Optional<Progress> last, long next) {
        List<Long> tokens = new ArrayList<>(last.map(Progress::tokens).orElse(List.of()));
        tokens.add(next);
        return tokens.subList(Math.max(0, tokens.size() - KEPT_TOKENS), tokens.size());
    }
}
