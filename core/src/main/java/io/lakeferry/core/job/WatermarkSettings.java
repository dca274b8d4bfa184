package io.lakeferry.core.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * @param lookback how long a value stays unsettled, where the job says so
 * @param startFrom where a table without a position goes on: {@link #DESTINATION} or a value
 */
public record WatermarkSettings(
        String column,
        @Nullable Duration lookback,
        @Nullable String startFrom) {
    public static final String DESTINATION = "destination";
    public static final Duration DEFAULT_LOOKBACK = Duration.ofHours(1);

    public boolean startsFromDestination() {
        return DESTINATION.equalsIgnoreCase(startFrom);
    }
}
