package io.lakeferry.core.event;

import org.jspecify.annotations.Nullable;

/** Where a table stood in its source before a run, and after it. A watermark is a row value, and so is not public. */
public record Positions(@Nullable String before, @Nullable String after) {}
