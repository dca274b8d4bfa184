package io.lakeferry.connector.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Parses the values of one column from the text that databases agree on, with no object for the usual ones. */
public class SpelledValues {
    private static final int LONG_DIGITS = 18;
    private static final int DATE_LENGTH = 10;
    private static final int FRACTION_START = 20;

    private final ColumnType type;
    private final int scale;

    public SpelledValues(ColumnType type) {
        this.type = type;
        this.scale = type instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
    }

    /** A time is YYYY-MM-DD HH:MM:SS with up to six more digits, and a boolean 0 or 1. Text and bytes are taken as they are. */
    public final void write(byte[] bytes, int start, int length, ColumnSink sink) {
        if (type instanceof Scalar scalar) {
            switch (scalar) {
                case STRING, BINARY -> sink.writeBytes(bytes, start, length);
                case BYTE, SHORT, INTEGER, LONG ->
                    sink.writeLong(
                            length <= LONG_DIGITS
                                    ? digits(bytes, start, length)
                                    : Long.parseLong(text(bytes, start, length)));
                case BOOLEAN -> writeFlag(digits(bytes, start, length), sink);
                case FLOAT -> sink.writeFloat((float) Double.parseDouble(text(bytes, start, length)));
                case DOUBLE -> sink.writeDouble(Double.parseDouble(text(bytes, start, length)));
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> time(bytes, start, length, sink);
            }
        } else if (isShortDecimal(bytes, start, length)) {
            sink.writeLong(digits(bytes, start, length));
        } else {
            sink.writeDecimal(new BigDecimal(text(bytes, start, length)), (ColumnType.Decimal) type);
        }
    }

    protected void writeFlag(long value, ColumnSink sink) {
        sink.writeLong(value);
    }

    /** @param zero whether year, month and day all are */
    protected void writeInvalidDate(String text, boolean zero, ColumnSink sink) {
        sink.writeInvalidDate(text, "Correct the row.");
    }

    private static String text(byte[] bytes, int start, int length) {
        return new String(bytes, start, length, US_ASCII);
    }

    /** Whether its digits, read as one number, are surely an unscaled value of the type. */
    private boolean isShortDecimal(byte[] bytes, int start, int length) {
        int point = length - scale - 1;
        return length <= Math.min(LONG_DIGITS, ((ColumnType.Decimal) type).precision() + (scale == 0 ? 0 : 1))
                && (scale == 0 || (point >= 0 && bytes[start + point] == '.'));
    }

    /** Passes over a point. */
    private static long digits(byte[] bytes, int start, int length) {
        long value = 0;
        for (int index = start; index < start + length; index++) {
            if (bytes[index] >= '0') {
                value = value * 10 + (bytes[index] - '0');
            }
        }
        return bytes[start] == '-' ? -value : value;
    }

    private void time(byte[] bytes, int start, int length, ColumnSink sink) {
        int year = (int) digits(bytes, start, 4);
        int month = (int) digits(bytes, start + 5, 2);
        int day = (int) digits(bytes, start + 8, 2);
        if (month == 0 || day == 0 || day > Month.of(month).length(Year.isLeap(year))) {
            writeInvalidDate(text(bytes, start, length), year + month + day == 0, sink);
            return;
        }
        long days = LocalDate.of(year, month, day).toEpochDay();
        if (type == Scalar.DATE) {
            sink.writeLong(days);
            return;
        }
        long seconds = length == DATE_LENGTH
                ? 0
                : (digits(bytes, start + 11, 2) * 60 + digits(bytes, start + 14, 2)) * 60
                        + digits(bytes, start + 17, 2);
        int fraction = 0;
        for (int index = FRACTION_START; index < FRACTION_START + SqlType.MICROSECOND_DIGITS; index++) {
            fraction = fraction * 10 + (index < length ? bytes[start + index] - '0' : 0);
        }
        sink.writeLong((days * 86_400 + seconds) * 1_000_000 + fraction);
    }

    public static boolean isAscii(byte[] bytes, int start, int length) {
        int seen = 0;
        for (int index = start; index < start + length; index++) {
            seen |= bytes[index];
        }
        return seen >= 0;
    }
}
