package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.value.JavaValues;
import java.nio.CharBuffer;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them. It holds the last that it has read. */
final class TimeText {
    /** Which orders of day and month give a date. */
    enum Order {
        /** The spelling tells, or it makes no difference. */
        EVIDENT,
        DAY_FIRST,
        MONTH_FIRST,
        EITHER
    }

    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final int FRACTION_DIGITS = 6;
    private static final int MAX_CHARACTERS = 60;
    private static final int MAX_YEAR = 9999;
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(Month::name).toList();

    private final @Nullable DateTimeFormatter format;
    private char[] chars = {};
    private int at;
    private int end;

    /** Of the last number. */
    private int digits;

    private Order order = Order.EVIDENT;
    private long day;
    private long time;
    private boolean hasTime;
    private boolean zoned;

    /** @param pattern the user's, which takes the place of the spellings in numbers that do not start with the year */
    TimeText(@Nullable String pattern) {
        this.format = pattern == null ? null : FileSettings.formatter(pattern);
    }

    /** @param dayFirst decides only what the text does not */
    boolean parse(char[] text, int start, int textEnd, boolean dayFirst) {
        chars = text;
        at = start;
        end = textEnd;
        order = Order.EVIDENT;
        time = 0;
        hasTime = false;
        zoned = false;
        return end - start <= MAX_CHARACTERS
                && ((format != null && byPattern(format)) || date(dayFirst))
                && (at == end || (!hasTime && timeOfDay()));
    }

    private boolean byPattern(DateTimeFormatter pattern) {
        try {
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor parsed = pattern.parse(CharBuffer.wrap(chars, at, end - at), position);
            LocalTime local = parsed.query(TemporalQueries.localTime());
            LocalDateTime moment = LocalDate.from(parsed).atTime(requireNonNullElse(local, LocalTime.MIDNIGHT));
            if (!moment.equals(moment.truncatedTo(ChronoUnit.MICROS))
                    || moment.getYear() < 1
                    || moment.getYear() > MAX_YEAR) {
                return false;
            }
            hasTime = local != null;
            zoned = parsed.isSupported(ChronoField.INSTANT_SECONDS);
            day = moment.toLocalDate().toEpochDay();
            time = JavaValues.encode(zoned ? Instant.from(parsed) : moment.toInstant(ZoneOffset.UTC)) - day * DAY;
            at += position.getIndex();
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private boolean date(boolean dayFirst) {
        int first = number();
        if (digits == 0) {
            int month = month();
            int dayOfMonth = skip(' ') ? number() : 0;
            skip(',');
            return skip(' ') && endsInYear(month, dayOfMonth);
        }
        boolean startsWithYear = digits == 4;
        char sign = at < end ? chars[at++] : 0;
        if ((sign != '-' && sign != '/' && sign != '.' && sign != ' ') || (digits > 2 && !startsWithYear)) {
            return false;
        }
        int second = number();
        if (digits == 0) {
            int month = month();
            return !startsWithYear && skip(sign) && endsInYear(month, first);
        }
        int secondDigits = digits;
        if ((format != null && !startsWithYear) || sign == ' ' || secondDigits > 2 || !skip(sign)) {
            return false;
        }
        if (startsWithYear) {
            int third = number();
            // 2024.1.5 is more often a version.
            return digits <= 2 && (sign != '.' || secondDigits + digits == 4) && setDay(first, second, third);
        }
        order = sign == '.' || first == second
                ? Order.EVIDENT
                : first > 12 ? Order.DAY_FIRST : second > 12 ? Order.MONTH_FIRST : Order.EITHER;
        boolean monthFirst = order == Order.MONTH_FIRST || (order == Order.EITHER && !dayFirst);
        return monthFirst ? endsInYear(first, second) : endsInYear(second, first);
    }

    private boolean endsInYear(int month, int dayOfMonth) {
        int year = number();
        return digits == 4 && setDay(year, month, dayOfMonth);
    }

    private boolean setDay(int year, int month, int dayOfMonth) {
        if (year < 1
                || month < 1
                || month > 12
                || dayOfMonth < 1
                || dayOfMonth > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        day = LocalDate.of(year, month, dayOfMonth).toEpochDay();
        return true;
    }

    /** An English name or its first three letters; 0 if there is none. */
    private int month() {
        int start = at;
        while (at < end && Character.isLetter(chars[at])) {
            at++;
        }
        String name = new String(chars, start, at - start).toUpperCase(Locale.ROOT);
        return IntStream.range(0, MONTHS.size())
                        .filter(index -> name.length() >= 3 && MONTHS.get(index).startsWith(name))
                        .findFirst()
                        .orElse(-1)
                + 1;
    }

    private boolean timeOfDay() {
        skip(',');
        int hour = skip('T') || skip(' ') ? number() : -1;
        if (hour < 0 || digits == 0 || !skip(':')) {
            return false;
        }
        int minute = number();
        int second = digits == 2 && skip(':') ? number() : 0;
        if (digits != 2 || minute > 59 || second > 59 || ((skip('.') || skip(',')) && !fraction())) {
            return false;
        }
        hasTime = true;
        String rest = at == end ? "" : new String(chars, at, end - at).strip().toUpperCase(Locale.ROOT);
        if (rest.startsWith("AM") || rest.startsWith("PM")) {
            hour = hour < 1 || hour > 12 ? 24 : hour % 12 + (rest.startsWith("PM") ? 12 : 0);
            rest = rest.substring(2).strip();
        }
        time += ((hour * 60L + minute) * 60 + second) * SECOND;
        return hour < 24 && (rest.isEmpty() || offset(rest));
    }

    /** False if it has digits below the microsecond. */
    private boolean fraction() {
        int start = at;
        for (long unit = SECOND / 10; at < end && chars[at] >= '0' && chars[at] <= '9'; at++, unit /= 10) {
            if (at - start >= FRACTION_DIGITS && chars[at] != '0') {
                return false;
            }
            time += (chars[at] - '0') * unit;
        }
        return at > start;
    }

    private boolean offset(String text) {
        try {
            time -= (text.equals("UTC") || text.equals("GMT")
                            ? 0
                            : ZoneOffset.of(text).getTotalSeconds())
                    * SECOND;
            zoned = true;
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /** Reads up to five digits. */
    private int number() {
        int value = 0;
        for (digits = 0; digits < 5 && at < end && chars[at] >= '0' && chars[at] <= '9'; digits++) {
            value = value * 10 + (chars[at++] - '0');
        }
        return value;
    }

    private boolean skip(char sign) {
        boolean found = at < end && chars[at] == sign;
        at += found ? 1 : 0;
        return found;
    }

    Order order() {
        return order;
    }

    boolean hasTime() {
        return hasTime;
    }

    boolean isZoned() {
        return zoned;
    }

    boolean isWholeDay() {
        return time == 0;
    }

    long epochDay() {
        return day;
    }

    long epochMicroseconds() {
        return day * DAY + time;
    }
}
