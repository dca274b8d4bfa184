package io.lakeferry.core.source;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a load from files leaves for the next. This is a stored format: see docs/files.md before changing it.
 *
 * @param read the files that the table has, in the connector's own terms; null after a full read
 * @param summary the same in words
 * @param columns by their folded names, what the values of a text format have looked like
 */
public record FilePosition(@Nullable String read, String summary, Map<String, String> columns) {}
