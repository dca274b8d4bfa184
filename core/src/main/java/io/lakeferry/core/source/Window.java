package io.lakeferry.core.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that a watermark read takes. The bounds are row values.
 *
 * @param to the highest value when the read began; newer rows are taken too, unless the user set this bound
 * @param next the position once the rows are committed, or null if it stays
 * @param idle whether the rows are known to be those that the last run copied
 */
public record Window(
        @Nullable String from,
        @Nullable String to,
        @Nullable Watermark next,
        boolean idle,
        List<String> notes) {}
