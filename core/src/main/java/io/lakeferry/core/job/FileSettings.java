package io.lakeferry.core.job;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How files are read as a table. What is null is found from the files.
 *
 * @param skipLines those above the header
 * @param decimal the sign before a number's fraction
 * @param dateFormat a pattern of {@link DateTimeFormatter}
 * @param fileColumn a further column, which holds each row's file
 * @param setsRowsAside whether bad rows go to a table of their own, and do not fail this one
 */
public record FileSettings(
        @Nullable Format format,
        @Nullable Character delimiter,
        char quote,
        @Nullable Boolean header,
        @Nullable Integer skipLines,
        String encoding,
        @Nullable Character decimal,
        @Nullable String dateFormat,
        List<String> nullText,
        @Nullable String fileColumn,
        boolean setsRowsAside) {
    public enum Format {
        CSV,
        JSONL,
        PARQUET;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A year of two digits is one of 2000 to 2099. */
    public static DateTimeFormatter formatter(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
