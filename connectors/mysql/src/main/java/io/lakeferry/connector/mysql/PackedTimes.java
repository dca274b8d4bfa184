package io.lakeferry.connector.mysql;

import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Spells the binary log's dates and times as the server does, those that no calendar has included. */
final class PackedTimes {
    private PackedTimes() {}

    static String date(int packed) {
        return date(new StringBuilder(), packed >> 9, packed >> 5 & 0xF, packed & 0x1F)
                .toString();
    }

    static String dateTime(byte[] bytes, int digits) {
        long packed = bigEndian(bytes, 0, 5);
        long months = packed >> 22 & 0x1_FFFF;
        StringBuilder text = date(new StringBuilder(), months / 13, months % 13, packed >> 17 & 0x1F)
                .append(' ');
        return clock(
                text,
                packed >> 12 & 0x1F,
                packed >> 6 & 0x3F,
                packed & 0x3F,
                bigEndian(bytes, 5, bytes.length),
                digits);
    }

    static String timestamp(byte[] bytes, int digits) {
        long seconds = bigEndian(bytes, 0, 4);
        long fraction = bigEndian(bytes, 4, bytes.length);
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        StringBuilder text = seconds + fraction == 0
                ? date(new StringBuilder(), 0, 0, 0)
                : date(new StringBuilder(), time.getYear(), time.getMonthValue(), time.getDayOfMonth());
        return clock(text.append(' '), time.getHour(), time.getMinute(), time.getSecond(), fraction, digits);
    }

    /** With its fraction it is one number, stored with the highest bit turned over. */
    static String time(byte[] bytes, int digits) {
        long signed = bigEndian(bytes, 0, bytes.length) - (1L << (bytes.length * Byte.SIZE - 1));
        int fractionBits = (bytes.length - 3) * Byte.SIZE;
        long packed = Math.abs(signed) >> fractionBits;
        return clock(
                new StringBuilder(signed < 0 ? "-" : ""),
                packed >> 12,
                packed >> 6 & 0x3F,
                packed & 0x3F,
                Math.abs(signed) & ((1L << fractionBits) - 1),
                digits);
    }

    private static StringBuilder date(StringBuilder text, long year, long month, long day) {
        return padded(padded(padded(text, year, 4).append('-'), month, 2).append('-'), day, 2);
    }

    /** @param fraction has an even number of digits */
    private static String clock(StringBuilder text, long hours, long minutes, long seconds, long fraction, int digits) {
        padded(padded(padded(text, hours, 2).append(':'), minutes, 2).append(':'), seconds, 2);
        return (digits == 0 ? text : padded(text.append('.'), digits % 2 == 0 ? fraction : fraction / 10, digits))
                .toString();
    }

    private static StringBuilder padded(StringBuilder text, long value, int width) {
        String digits = Long.toString(value);
        return text.append("000000", 0, Math.max(0, width - digits.length())).append(digits);
    }

    static long bigEndian(byte[] bytes, int start, int end) {
        long value = 0;
        for (int index = start; index < end; index++) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[index]);
        }
        return value;
    }
}
