package io.lakeferry.core.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the public topic {@code run-commands}.
 *
 * @param tables the {@code to} names to copy, or null for all
 */
public record RunCommand(
        int version,
        String job,
        String idempotencyKey,
        @Nullable List<String> tables) {
    public static final int VERSION = 1;
}
