package io.lakeferry.connector.jdbc;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;

/** The tables that Lakeferry keeps in a destination's schemas. No wildcard selects them. */
public final class OwnTables {
    public static final String PROGRESS = "lakeferry_progress";
    public static final String STAGING_PREFIX = "lakeferry_s_";

    private OwnTables() {}

    public static boolean includes(TableName table) {
        return table.name().equalsIgnoreCase(PROGRESS)
                || Column.fold(table.name()).startsWith(STAGING_PREFIX);
    }
}
