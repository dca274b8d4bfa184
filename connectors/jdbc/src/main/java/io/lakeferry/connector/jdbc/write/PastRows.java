package io.lakeferry.connector.jdbc.write;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import java.util.Map;

/** How a history, or a table that flags its deletes, tells the rows that the source no longer has. The table is {@code t}. */
record PastRows(Session session, Load load, TargetTable table) {
    /** Not a closed version. */
    String isOpen() {
        return load.settings().write() == WriteMode.HISTORY
                ? "t." + name(Load.IS_CURRENT) + " = " + session.dialect().bool(true)
                : "1 = 1";
    }

    /** Neither closed nor flagged. */
    String isLive() {
        return load.deleteFlag()
                .map(flag -> "t." + session.name(flag.name()))
                .map(flag -> "(" + flag + " IS NULL OR " + flag + " = "
                        + session.dialect().bool(false) + ")")
                .orElseGet(this::isOpen);
    }

    /** The values that close a version, or flag a row as deleted. */
    Map<String, String> marks() {
        if (load.deleteFlag().isPresent()) {
            return Map.of(
                    session.name(load.deleteFlag().get().name()),
                    session.dialect().bool(true));
        }
        return closedAt(literal(String.valueOf(load.constant(load.column(Load.VALID_FROM)))));
    }

    Map<String, String> closedAt(String time) {
        return Map.of(
                name(Load.VALID_TO),
                time,
                name(Load.IS_CURRENT),
                session.dialect().bool(false));
    }

    String literal(String time) {
        return table.watermark(load.column(Load.VALID_TO).name()).typedLiteral(time);
    }

    private String name(String column) {
        return session.name(load.column(column).name());
    }
}
