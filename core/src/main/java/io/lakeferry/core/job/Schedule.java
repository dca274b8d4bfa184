package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a job runs. A time of day that the clocks skip comes as much later as they jump, and one that they repeat comes once.
 *
 * @param start no tick is before it
 * @param end no tick is after it
 */
public record Schedule(
        Rule rule,
        ZoneId zone,
        @Nullable Instant start,
        @Nullable Instant end) {
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    public sealed interface Rule {
        /** The first tick that is later than {@code after}. */
        Optional<Instant> next(Instant after, Schedule schedule);
    }

    /** Counts elapsed time: from the schedule's start, or else from midnight in UTC. */
    public record Every(Duration period) implements Rule {
        @Override
        public Optional<Instant> next(Instant after, Schedule schedule) {
            Instant origin = requireNonNullElse(schedule.start(), Instant.EPOCH);
            long passed = Math.floorDiv(Duration.between(origin, after).toMillis(), period.toMillis());
            return Optional.of(origin.plus(period.multipliedBy(passed + 1)));
        }
    }

    /**
     * @param weekdays empty for any
     * @param monthDays empty for any; one that a month lacks stands for its last
     */
    public record Days(List<DayOfWeek> weekdays, List<Integer> monthDays, List<LocalTime> times) implements Rule {
        @Override
        public Optional<Instant> next(Instant after, Schedule schedule) {
            return Stream.iterate(LocalDate.ofInstant(after, schedule.zone()).minusDays(1), day -> day.plusDays(1))
                    .filter(this::includes)
                    .flatMap(day -> times.stream()
                            .map(time ->
                                    day.atTime(time).atZone(schedule.zone()).toInstant())
                            .sorted())
                    .filter(after::isBefore)
                    .findFirst();
        }

        private boolean includes(LocalDate day) {
            return (weekdays.isEmpty() || weekdays.contains(day.getDayOfWeek()))
                    && (monthDays.isEmpty()
                            || monthDays.stream()
                                    .anyMatch(wanted -> Math.min(wanted, day.lengthOfMonth()) == day.getDayOfMonth()));
        }
    }

    /** Five fields, as in crontab. One that fires in every hour goes on through an hour that the clocks repeat. */
    public record Cron(String expression) implements Rule {
        private static final CronParser PARSER =
                new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        private static final Duration LARGEST_JUMP = Duration.ofHours(2);

        /** @throws IllegalArgumentException if the expression is not valid */
        @Override
        public Optional<Instant> next(Instant after, Schedule schedule) {
            ExecutionTime times = ExecutionTime.forCron(PARSER.parse(expression));
            ZoneId zone = schedule.zone();
            if (expression.matches("\\S+\\s+\\*\\s.*")) {
                return nextHourly(times, after, zone);
            }
            // The library is asked in UTC, as a plain calendar, so that the rule for jumps is that of the other
            // schedules.
            return Stream.iterate(
                            times.nextExecution(LocalDateTime.ofInstant(after, zone)
                                    .minus(LARGEST_JUMP)
                                    .atZone(ZoneOffset.UTC)),
                            Optional::isPresent,
                            tick -> times.nextExecution(tick.orElseThrow()))
                    .map(tick ->
                            tick.orElseThrow().toLocalDateTime().atZone(zone).toInstant())
                    .filter(after::isBefore)
                    .findFirst();
        }

        private static Optional<Instant> nextHourly(ExecutionTime times, Instant after, ZoneId zone) {
            Instant from = after.plusNanos(1);
            Optional<Instant> tick = times.nextExecution(
                            after.atZone(zone.getRules().getOffset(from)))
                    .map(ZonedDateTime::toInstant);
            ZoneOffsetTransition jump = zone.getRules().nextTransition(from);
            return tick.isPresent() && jump != null && !tick.get().isBefore(jump.getInstant())
                    ? nextHourly(times, jump.getInstant().minusNanos(1), zone)
                    : tick;
        }
    }

    public Optional<Instant> next(Instant after) {
        Instant from = start != null && start.isAfter(after) ? start.minusMillis(1) : after;
        return rule.next(from, this).filter(tick -> end == null || !tick.isAfter(end));
    }
}
