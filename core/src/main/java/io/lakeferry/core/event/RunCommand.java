package io.lakeferry.core.event;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record of the public topic {@code run-commands}.
 *
 * @param tables the {@code to} names to copy, or null for all
 * @param from with {@code to}, a window of watermark values to repair in one table; either may be left open
 */
public record RunCommand(
        int version,
        String job,
        String idempotencyKey,
        @Nullable List<String> tables,
        @Nullable String from,
        @Nullable String to) {
    public static final int VERSION = 1;

    private static final int MAX_CHARACTERS = 200;

    public boolean repairs() {
        return from != null || to != null;
    }

    public boolean hasUsableWindow() {
        return !repairs()
                || (tables != null
                        && tables.size() == 1
                        && Stream.of(from, to).allMatch(bound -> bound == null || isShortText(bound)));
    }

    public static boolean isShortText(@Nullable String text) {
        return text != null && !text.isEmpty() && text.length() <= MAX_CHARACTERS && text.indexOf('\0') < 0;
    }

    public static RunCommand of(String job, String idempotencyKey) {
        return new RunCommand(VERSION, job, idempotencyKey, null, null, null);
    }
}
