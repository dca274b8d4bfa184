package io.lakeferry.core.job;

import java.util.Locale;

public enum ReadMode {
    FULL,
    WATERMARK,
    CDC,
    NEW_FILES;

    /** Whether a read may bring rows again that the table has from the last. */
    public boolean rereadsRows() {
        return this == WATERMARK || this == CDC;
    }

    @Override
    public String toString() {
        return this == NEW_FILES ? "newFiles" : name().toLowerCase(Locale.ROOT);
    }
}
