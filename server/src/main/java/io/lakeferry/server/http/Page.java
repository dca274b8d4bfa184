package io.lakeferry.server.http;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** @param next pass it as {@code after} for the following items; absent on the last page */
public record Page<T>(List<T> items, @Nullable String next) {
    public static <T> Page<T> whole(List<T> items) {
        return new Page<>(items, null);
    }

    /** @param found up to one more than the limit */
    public static <R, T> Page<T> of(List<R> found, int limit, Function<R, T> item, Function<R, Object> cursor) {
        return new Page<>(
                found.stream().limit(limit).map(item).toList(),
                found.size() > limit ? cursor.apply(found.get(limit - 1)).toString() : null);
    }
}
