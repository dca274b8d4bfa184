package io.lakeferry.connector;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;

/** Says that a database keeps no row versions, which on Babelfish it always does, and notes the index of the last scan. */
public final class LockingStandIn extends RewritingDriver {
    private static final Pattern HINT = Pattern.compile("WITH \\(ROWLOCK(?:, INDEX\\(\"(\\w+)\"\\))?\\)");
    private static volatile String lastIndex = "";

    /** Empty if the server was left to choose. */
    static String lastIndex() {
        return lastIndex;
    }

    @Override
    String rewritten(String sql) {
        HINT.matcher(sql).results().forEach(hint -> lastIndex = requireNonNullElse(hint.group(1), ""));
        return sql.replaceAll("(is_read_committed_snapshot_on|snapshot_isolation_state) = 1", "1 = 0");
    }
}
