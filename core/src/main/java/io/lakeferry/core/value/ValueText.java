package io.lakeferry.core.value;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The text of a value, the same in every locale and time zone. */
public final class ValueText {
    private static final int MAX_SHOWN_CHARACTERS = 60;
    /** No decimal or double is longer or larger, and arithmetic on such numbers would take minutes. */
    private static final int MAX_DIGITS = 2000;

    private static final DateTimeFormatter MICROSECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TYPED_TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][' ']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[' '][XXX][X]")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private ValueText() {}

    public static String of(ColumnType type, Object value) {
        if (value instanceof Instant instant) {
            return MICROSECONDS.format(instant) + (type == Scalar.TIMESTAMP ? "Z" : "");
        }
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    /** As {@link #of}, with the digits and the offset that an instant to the microsecond lacks. */
    static String ofExact(ColumnType type, OffsetDateTime value) {
        String beyond =
                Integer.toString(1000 + value.getNano() % 1000).substring(1).replaceFirst("0+$", "");
        return MICROSECONDS.format(value.toLocalDateTime())
                + beyond
                + (type == Scalar.TIMESTAMP ? value.getOffset().getId() : "");
    }

    /** For messages: at most one short line. */
    public static String shown(@Nullable Object value) {
        String text;
        if (value instanceof List<?> elements) {
            text = elements.stream()
                    .limit(MAX_SHOWN_CHARACTERS)
                    .map(ValueText::shown)
                    .collect(joining(", ", "[", "]"));
        } else if (value instanceof byte[] bytes) {
            text = of(Scalar.BINARY, Arrays.copyOf(bytes, Math.min(bytes.length, MAX_SHOWN_CHARACTERS)));
        } else {
            text = value == null
                    ? "NULL"
                    : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
        }
        return text.codePointCount(0, text.length()) <= MAX_SHOWN_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_CHARACTERS - 3)) + "...";
    }

    /**
     * A time without an offset is in UTC, and keeps its nanoseconds.
     *
     * @throws ValueException unless the text is a value of that type
     */
    public static Object parse(ColumnType type, String text) {
        String bare = text.strip();
        try {
            if (!(type instanceof Scalar scalar)) {
                return Casts.convert(number(bare), type);
            }
            return switch (scalar) {
                case STRING -> text;
                case BINARY -> HexFormat.of().parseHex(bare.replaceFirst("^(\\\\x|0x)", ""));
                case BOOLEAN ->
                    switch (bare.toLowerCase(Locale.ROOT)) {
                        case "true", "t", "1" -> true;
                        case "false", "f", "0" -> false;
                        default -> throw new IllegalArgumentException();
                    };
                case BYTE, SHORT, INTEGER, LONG -> Casts.convert(number(bare), type);
                case FLOAT, DOUBLE ->
                    Casts.convert(bare.matches("NaN|-?Infinity") ? (Object) Double.valueOf(bare) : number(bare), type);
                case DATE -> Casts.convert(instant(bare), type);
                case TIMESTAMP, TIMESTAMP_NTZ -> instant(bare);
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw ValueException.doesNotFit("the text", type);
        }
    }

    public static BigDecimal exactNumber(String text) {
        try {
            return number(text.strip());
        } catch (NumberFormatException e) {
            throw ValueException.doesNotFit("the text", new ColumnType.Foreign("numeric"));
        }
    }

    private static BigDecimal number(String text) {
        BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
        if (number == null || Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw new NumberFormatException();
        }
        return number;
    }

    private static Instant instant(String text) {
        return OffsetDateTime.parse(text, TYPED_TIME).toInstant();
    }
}
