package io.lakeferry.core.job;

import java.util.Locale;

public enum WriteMode {
    APPEND,
    OVERWRITE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
