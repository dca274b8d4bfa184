package io.lakeferry.core.source;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.value.TextEquality;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one row is told from another.
 *
 * @param key empty if there is none
 * @param unique whether the source enforces the key
 * @param watermark the column that orders the versions of a row, if it is copied
 * @param equalities of those of these columns whose text is not compared exactly
 */
public record RowIdentity(
        List<String> key, boolean unique, @Nullable String watermark, Map<String, TextEquality> equalities) {
    public static final RowIdentity NONE = new RowIdentity(List.of(), false, null, Map.of());

    /** The columns that tell one version of a row from all others. */
    public List<String> version() {
        return Stream.concat(key.stream(), Stream.ofNullable(watermark))
                .distinct()
                .toList();
    }

    /** @param values of the key that several rows have, none of which is the latest */
    public LakeferryException repeatedKey(String values) {
        return ErrorCode.DUPLICATE_KEY
                .problem(
                        "several rows have the same key" + (watermark == null ? "" : " and the same watermark")
                                + ", so none is the latest",
                        "Give a 'key' that tells the rows apart, or copy a query that picks one of them.")
                .withDetail(values)
                .exception();
    }
}
