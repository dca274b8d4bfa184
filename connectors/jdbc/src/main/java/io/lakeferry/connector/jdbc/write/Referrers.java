package io.lakeferry.connector.jdbc.write;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** The foreign keys that refer to one table, whose rows are {@code t} in every condition here. */
record Referrers(Session session, String target, List<ForeignKey> keys) {
    boolean isEmpty() {
        return keys.isEmpty();
    }

    boolean includeItself() {
        return keys.stream().anyMatch(key -> key.child().equals(key.parent()));
    }

    String isReferredBy(ForeignKey key) {
        return "EXISTS (SELECT 1 FROM " + session.name(key.child()) + " child WHERE "
                + IntStream.range(0, key.childColumns().size())
                        .mapToObj(index ->
                                "child." + session.name(key.childColumns().get(index)) + " = t."
                                        + session.name(key.parentColumns().get(index)))
                        .collect(joining(" AND "))
                + ")";
    }

    String andUnreferenced(String condition) {
        return keys.stream().map(key -> " AND NOT " + isReferredBy(key)).collect(joining("", condition, ""));
    }

    /** Refuses to go on if a row that meets the condition is referred to. */
    void protect(String condition) throws SQLException {
        for (ForeignKey key : keys) {
            if (session.exists(
                    "SELECT 1 AS one FROM " + target + " t WHERE " + condition + " AND " + isReferredBy(key))) {
                throw breaking(key);
            }
        }
    }

    static LakeferryException breaking(ForeignKey key) {
        return ErrorCode.TABLE_PROTECTED.exception(
                "rows of " + key.child() + " refer, by " + String.join(", ", key.childColumns())
                        + ", to rows that would go",
                "Nothing was changed. Copy " + key.child()
                        + " in the same run, delete those rows of it, or use 'write: merge' without deleteMissing.");
    }
}
