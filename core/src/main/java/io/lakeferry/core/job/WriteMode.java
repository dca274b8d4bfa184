package io.lakeferry.core.job;

import java.util.Locale;

public enum WriteMode {
    APPEND,
    OVERWRITE,
    MERGE,
    HISTORY;

    /** Whether the table has one current row for each key. */
    public boolean isKeyed() {
        return this == MERGE || this == HISTORY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
