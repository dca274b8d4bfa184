package io.lakeferry.core.job;

import org.jspecify.annotations.Nullable;

/**
 * A source or destination that jobs refer to by name.
 *
 * @param pool the workers that can reach it; null for those that are in no pool
 */
public record NamedConnection(
        String name, Endpoint endpoint, @Nullable String pool) {

    public static final String NAME_RULE = "Use one line of 1 to 200 characters.";

    private static final int MAX_NAME_CHARACTERS = 200;

    public static boolean isUsableName(String name) {
        return !name.isEmpty()
                && name.equals(name.strip())
                && name.length() <= MAX_NAME_CHARACTERS
                && name.chars().noneMatch(Character::isISOControl);
    }
}
