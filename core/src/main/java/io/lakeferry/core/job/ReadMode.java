package io.lakeferry.core.job;

import java.util.Locale;

public enum ReadMode {
    FULL,
    WATERMARK,
    CDC;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
