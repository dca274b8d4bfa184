package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a job runs, for how long, and how old its tables may get.
 *
 * @param continuous whether a run goes on following the log
 * @param retry null for job-service's own setting
 * @param staleAfter null to go by the schedules
 */
public record Timing(
        boolean continuous,
        List<Schedule> schedules,
        @Nullable Duration timeout,
        @Nullable Retry retry,
        @Nullable Duration staleAfter) {
    public static final Timing NONE = new Timing(false, List.of(), null, null, null);

    private static final Duration GRACE = Duration.ofMinutes(5);
    private static final Duration CONTINUOUS_STALE_AFTER = Duration.ofMinutes(30);

    /** @param after the pause before the first retry; it doubles with each further one */
    public record Retry(int times, Duration after) {
        public static final int MAX_TIMES = 20;
        public static final Duration DEFAULT_PAUSE = Duration.ofSeconds(30);
        private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

        /** @param attempt the one that has failed, from 1 */
        public Duration pause(int attempt) {
            Duration doubled = after.multipliedBy(1L << (attempt - 1));
            return Collections.min(List.of(doubled, Collections.max(List.of(after, LONGEST_PAUSE))));
        }
    }

    public Optional<Instant> nextTick(Instant after) {
        return schedules.stream()
                .flatMap(schedule -> schedule.next(after).stream())
                .min(Comparator.naturalOrder());
    }

    /** When a table that was copied at that time is stale. On a schedule, it may miss one tick. */
    public Optional<Instant> staleAt(Instant copied) {
        if (staleAfter != null || continuous) {
            return Optional.of(copied.plus(requireNonNullElse(staleAfter, CONTINUOUS_STALE_AFTER)));
        }
        return nextTick(copied).flatMap(this::nextTick).map(tick -> tick.plus(GRACE));
    }
}
