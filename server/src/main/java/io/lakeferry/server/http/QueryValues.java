package io.lakeferry.server.http;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads query parameters, with a refusal that names them. An empty one counts as absent. */
public final class QueryValues {
    private static final int USUAL_LIMIT = 50;
    private static final int HIGHEST_LIMIT = 1000;

    private QueryValues() {}

    public static @Nullable String text(@Nullable String typed) {
        return typed == null || typed.isEmpty() ? null : typed;
    }

    public static int limit(@Nullable String typed) {
        return requireNonNullElse(number("limit", typed, 1, HIGHEST_LIMIT), (long) USUAL_LIMIT)
                .intValue();
    }

    public static @Nullable Long number(String name, @Nullable String typed, long lowest, long highest) {
        if (typed == null || typed.isEmpty()) {
            return null;
        }
        if (!typed.matches("[0-9]{1,18}") || Long.parseLong(typed) < lowest || Long.parseLong(typed) > highest) {
            throw invalid(name, "Use a whole number from " + lowest + " to " + highest + ".");
        }
        return Long.valueOf(typed);
    }

    public static <E extends Enum<E>> @Nullable E choice(String name, @Nullable String typed, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return text(typed) == null
                ? null
                : choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(typed))
                        .findFirst()
                        .orElseThrow(() ->
                                invalid(name, "Use one of " + choices.toString().toLowerCase(Locale.ROOT) + "."));
    }

    public static LakeferryException invalid(String name, String remedy) {
        return ErrorCode.INVALID_COMMAND.exception("the value of " + name + " is not valid", remedy);
    }
}
