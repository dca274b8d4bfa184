package io.lakeferry.core.job;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a job's {@code schedule}, {@code timeout}, {@code retry} and {@code staleAfter}. */
final class TimingReader {
    private static final List<String> KINDS = List.of("every", "daily", "weekly", "monthly", "cron");
    private static final List<String> KEYS = Stream.concat(
                    KINDS.stream(), Stream.of("at", "timeZone", "start", "end", "continuous"))
            .toList();
    private static final int MAX_ITEMS = 100;

    private static final int LAST_DAY = 31;
    private static final int MAX_CRON_CHARACTERS = 400;

    private TimingReader() {}

    static Timing read(YamlValue.Fields job, List<TableEntry> tables) {
        List<YamlValue.Fields> items = job.optional("schedule").map(TimingReader::items).orElse(List.of()).stream()
                .map(item -> item.fields(KEYS))
                .toList();
        boolean hasContinuous =
                items.stream().anyMatch(item -> item.optional("continuous").isPresent());
        boolean continuous = hasContinuous && isContinuous(job, items, tables);
        return new Timing(
                continuous,
                hasContinuous
                        ? List.of()
                        : items.stream().map(TimingReader::schedule).toList(),
                job.optional("timeout").map(TimingReader::length).orElse(null),
                job.optional("retry").map(TimingReader::retry).orElse(null),
                job.optional("staleAfter").map(TimingReader::length).orElse(null));
    }

    private static boolean isContinuous(YamlValue.Fields job, List<YamlValue.Fields> items, List<TableEntry> tables) {
        YamlValue schedule = job.required("schedule");
        if (items.size() > 1 || items.get(0).values().size() > 1) {
            throw schedule.invalid("a continuous job has no other schedule", "Keep 'continuous' alone, or remove it.");
        }
        boolean continuous = items.get(0).required("continuous").flag();
        if (continuous
                && !tables.isEmpty()
                && tables.stream().noneMatch(table -> table.settings().followsLog())) {
            throw schedule.invalid(
                    "a continuous job follows the log, and no table has 'read: cdc'",
                    "Give a table 'read: cdc', or remove the schedule.");
        }
        if (continuous && job.optional("timeout").isPresent()) {
            throw job.required("timeout")
                    .invalid(
                            "a continuous job has no time-out",
                            "Remove it; 'staleAfter' reports a job that falls behind.");
        }
        return continuous;
    }

    private static Schedule schedule(YamlValue.Fields fields) {
        List<String> kinds = KINDS.stream().filter(fields.values()::containsKey).toList();
        if (kinds.size() != 1) {
            throw fields.owner()
                    .invalid(
                            "a schedule needs exactly one of " + String.join(", ", KINDS),
                            "Write, for example, 'every: 15m'. For several, start each with '- '.");
        }
        ZoneId zone = fields.optional("timeZone").map(TimingReader::zone).orElse(ZoneOffset.UTC);
        Schedule schedule = new Schedule(
                rule(kinds.get(0), fields),
                zone,
                fields.optional("start")
                        .map(value -> moment(value, zone, LocalTime.MIN))
                        .orElse(null),
                fields.optional("end")
                        .map(value -> moment(value, zone, LocalTime.MAX))
                        .orElse(null));
        if (schedule.next(Instant.EPOCH).isEmpty()) {
            throw fields.owner()
                    .invalid("the schedule never fires", "Check its days, and that 'end' is after 'start'.");
        }
        return schedule;
    }

    private static Schedule.Rule rule(String kind, YamlValue.Fields fields) {
        YamlValue value = fields.required(kind);
        Optional<YamlValue> at = fields.optional("at");
        if (at.isPresent() && !kind.matches("weekly|monthly")) {
            throw at.get()
                    .invalid(
                            "'at' goes with weekly and monthly",
                            "Write 'daily: 02:30', or begin an 'every' schedule with 'start: 2027-01-01 02:30'.");
        }
        List<LocalTime> times = at.map(TimingReader::times).orElse(List.of(LocalTime.MIDNIGHT));
        return switch (kind) {
            case "every" -> new Schedule.Every(length(value));
            case "daily" -> new Schedule.Days(List.of(), List.of(), times(value));
            case "weekly" ->
                new Schedule.Days(
                        items(value).stream().map(TimingReader::weekday).toList(), List.of(), times);
            case "monthly" ->
                new Schedule.Days(
                        List.of(),
                        items(value).stream()
                                .map(day -> day.text().strip().equalsIgnoreCase("last")
                                        ? LAST_DAY
                                        : day.number(1, LAST_DAY))
                                .toList(),
                        times);
            default -> cron(value);
        };
    }

    private static List<YamlValue> items(YamlValue value) {
        if (value.filledItems().size() > MAX_ITEMS) {
            throw value.invalid("the list has more than " + MAX_ITEMS + " items", "Use 'every' or 'cron'.");
        }
        return value.items();
    }

    private static Schedule.Cron cron(YamlValue value) {
        Schedule.Cron cron = new Schedule.Cron(value.text().strip());
        String remedy = "Give minute, hour, day of month, month and day of week, in quotes: \"30 2 * * 1-5\".";
        if (cron.expression().length() > MAX_CRON_CHARACTERS) {
            throw value.invalid("the cron expression has more than " + MAX_CRON_CHARACTERS + " characters", remedy);
        }
        try {
            var unused = new Schedule(cron, ZoneOffset.UTC, null, null).next(Instant.EPOCH);
            return cron;
        } catch (IllegalArgumentException e) {
            throw value.invalid("'" + cron.expression() + "' is not a cron expression: " + e.getMessage(), remedy);
        }
    }

    private static List<LocalTime> times(YamlValue value) {
        return items(value).stream()
                .map(item -> parse(
                        item,
                        "a time of day",
                        "Write hours and minutes on the 24-hour clock: 02:30 or 18:00.",
                        TimingReader::time))
                .toList();
    }

    private static LocalTime time(String text) {
        return LocalTime.parse(text.replaceFirst("^\\d:", "0$0"));
    }

    private static DayOfWeek weekday(YamlValue value) {
        String typed = value.text().strip().toUpperCase(Locale.ROOT);
        return Stream.of(DayOfWeek.values())
                .filter(day -> typed.length() >= 3 && day.name().startsWith(typed))
                .findFirst()
                .orElseThrow(() -> value.invalid(
                        "'" + value.text() + "' is not a day of the week",
                        "Write mon to sun, or a list such as [mon, fri]."));
    }

    private static ZoneId zone(YamlValue value) {
        return parse(value, "a time zone", "Give its IANA name, such as Europe/Berlin or UTC.", ZoneId::of);
    }

    private static Instant moment(YamlValue value, ZoneId zone, LocalTime usualTime) {
        return parse(value, "a date", "Write 2027-01-31, or 2027-01-31 18:00, in the schedule's timeZone.", text -> {
            String[] parts = text.split("[T ]+", 2);
            LocalDate day = LocalDate.parse(parts[0].matches("\\d{4}-.*") ? parts[0] : "");
            return day.atTime(parts.length == 1 ? usualTime : time(parts[1]))
                    .atZone(zone)
                    .toInstant();
        });
    }

    private static <T> T parse(YamlValue value, String what, String remedy, Function<String, T> parser) {
        try {
            return parser.apply(value.text().strip());
        } catch (DateTimeException e) {
            throw value.invalid("'" + value.text() + "' is not " + what, remedy);
        }
    }

    private static Duration length(YamlValue value) {
        if (value.duration().isZero()) {
            throw value.invalid("the length of time is zero", "Give one such as 15m, or remove the line.");
        }
        return value.duration();
    }

    private static Timing.Retry retry(YamlValue value) {
        YamlValue.Fields fields = value.fields(List.of("times", "after"));
        return new Timing.Retry(
                fields.required("times").number(0, Timing.Retry.MAX_TIMES),
                fields.optional("after").map(TimingReader::length).orElse(Timing.Retry.DEFAULT_PAUSE));
    }
}
