package io.lakeferry.connector.files;

import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them. It holds the last that it has read. */
final class NumberText {
    private static final int LONG_DIGITS = 18;
    private static final int GROUP_DIGITS = 3;
    private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?\\d{1,3}");
    private static final int MAX_CHARACTERS = 400;

    private static final char MINUS_SIGN = '\u2212';

    private char separator;
    private long unscaled;
    private @Nullable BigDecimal large;
    private int wholeDigits;
    private int scale;
    private int groups;
    private boolean hasPoint;
    private boolean padded;

    /** @param point the sign before the fraction; the other of point and comma, or a space, may part the thousands */
    boolean parse(char[] chars, int start, int end, char point) {
        char grouping = point == '.' ? ',' : '.';
        boolean negative = chars[start] == '-' || chars[start] == MINUS_SIGN;
        int first = negative || chars[start] == '+' ? start + 1 : start;
        long digits = 0;
        int run = 0;
        int index = first;
        wholeDigits = 0;
        scale = 0;
        groups = 0;
        large = null;
        separator = 0;
        for (; index < end; index++) {
            int digit = chars[index] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
                wholeDigits++;
                run++;
            } else if ((groups == 0 ? chars[index] == grouping || isSpacer(chars[index]) : chars[index] == separator)
                    && run > 0
                    && (groups == 0 ? run <= GROUP_DIGITS && chars[first] != '0' : run == GROUP_DIGITS)) {
                separator = chars[index];
                groups++;
                run = 0;
            } else {
                break;
            }
        }
        hasPoint = index < end && chars[index] == point;
        for (index += hasPoint ? 1 : 0;
                hasPoint && index < end && chars[index] >= '0' && chars[index] <= '9';
                index++) {
            digits = digits * 10 + (chars[index] - '0');
            scale++;
        }
        if ((groups > 0 && run != GROUP_DIGITS)
                || (hasPoint ? scale : wholeDigits) == 0
                || end - start > MAX_CHARACTERS) {
            return false;
        }
        padded = chars[start] == '+' || (wholeDigits > 1 && chars[first] == '0');
        unscaled = negative ? -digits : digits;
        if (index == end && wholeDigits + scale <= LONG_DIGITS) {
            return true;
        }

        if (index < end
                && (Character.toUpperCase(chars[index]) != 'E'
                        || !EXPONENT.matcher(CharBuffer.wrap(chars, index, end - index))
                                .matches())) {
            return false;
        }
        // 12E3 is more often a code than a number.
        padded |= index < end && !hasPoint && Character.isDigit(chars[index + 1]);
        large = new BigDecimal((negative ? "-" : "")
                + new String(chars, first, end - first)
                        .replace(String.valueOf(separator), "")
                        .replace(point, '.'));
        scale = Math.max(0, large.scale());
        wholeDigits = Math.max(0, large.precision() - large.scale());
        return true;
    }

    /** Spaces, plain and unbreakable, and the Swiss apostrophe. */
    private static boolean isSpacer(char sign) {
        return sign == ' ' || sign == '\u00A0' || sign == '\u202F' || sign == '\'' || sign == '\u2019';
    }

    /** Whether {@link #unscaled} holds it. */
    boolean isSmall() {
        return large == null;
    }

    long unscaled() {
        return unscaled;
    }

    BigDecimal value() {
        return large == null ? BigDecimal.valueOf(unscaled, scale) : large;
    }

    int wholeDigits() {
        return wholeDigits;
    }

    int scale() {
        return scale;
    }

    /** The number of signs between thousands. */
    int groups() {
        return groups;
    }

    /** The sign between thousands, or 0. */
    char separator() {
        return separator;
    }

    boolean hasPoint() {
        return hasPoint;
    }

    /** Whether a number would lose something of its text, such as the zeros of 007 or the plus of a telephone number. */
    boolean isPadded() {
        return padded;
    }
}
