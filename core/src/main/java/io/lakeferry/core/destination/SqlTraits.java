package io.lakeferry.core.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.ErrorCode;
import java.util.Set;

/**
 * What the types of a destination database can hold.
 *
 * @param timeDigits after the second
 * @param offsets whether a timestamp can keep its offset
 * @param numberDigits of the longest exact number
 * @param maxNameBytes beyond which a name would be cut
 */
public record SqlTraits(
        String vendor, int timeDigits, boolean offsets, int numberDigits, int maxNameBytes, Set<Holds> holds) {
    public enum Holds {
        ARRAYS,
        GUIDS,
        NUMBERS_OF_ANY_SCALE,
        NAN_AND_INFINITY,
        YEARS_OUTSIDE_1_TO_9999,
        NUL_IN_TEXT
    }

    public boolean can(Holds what) {
        return holds.contains(what);
    }

    public void requireUsableName(String name) {
        if (name.getBytes(UTF_8).length > maxNameBytes) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the name '" + name + "' is longer than the " + maxNameBytes + " bytes that the destination allows",
                    "Give a shorter one: with 'to', or with 'as' under 'columns'.");
        }
    }
}
