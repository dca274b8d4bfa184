package io.lakeferry.batches.match;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.JavaValues;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Ranks watermarks by one piece of a spelling that sorts as they do. Rows that tie on a piece go on to the next. */
final class WatermarkRanking implements Side.Ranking {
    private static final int PIECE_BYTES = Long.BYTES - 1;

    private final Column column;
    private final boolean numeric;
    private final int start;
    private volatile boolean goesOn;

    /** @param numeric whether text stands for a number */
    WatermarkRanking(Column column, boolean numeric, int piece) {
        this.column = column;
        this.numeric = numeric;
        this.start = piece * PIECE_BYTES;
    }

    @Override
    public Column column() {
        return column;
    }

    /** Whether any value that was ranked has another piece. */
    boolean goesOn() {
        return goesOn;
    }

    /** NULL is the lowest. The last byte puts a value before those that only start with it. */
    @Override
    public long rank(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        byte[] bytes = sortable(value);
        int left = Math.max(0, bytes.length - start);
        if (left > PIECE_BYTES && !goesOn) {
            goesOn = true;
        }
        long piece = 0;
        for (int i = 0; i < PIECE_BYTES; i++) {
            piece = piece << Byte.SIZE | (i < left ? Byte.toUnsignedLong(bytes[start + i]) : 0);
        }
        return piece << Byte.SIZE | (1 + Math.min(left, PIECE_BYTES + 1));
    }

    private byte[] sortable(Object value) {
        if (value instanceof String text) {
            // NaN and Infinity sort above all numbers, as their letters do.
            return numeric && text.matches("-?[\\d.]+(E[-+]?\\d{1,9})?")
                    ? sortable(new BigDecimal(text))
                    : text.getBytes(UTF_8);
        }
        if (value instanceof Float || value instanceof Double) {
            long bits = Double.doubleToLongBits(((Number) value).doubleValue());
            return sortable(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
        }
        if (value instanceof BigDecimal number) {
            return sortableNumber(number.stripTrailingZeros());
        }
        return value instanceof byte[] bytes
                ? bytes
                : ByteBuffer.allocate(Long.BYTES)
                        .putLong(JavaValues.encode(value) ^ Long.MIN_VALUE)
                        .array();
    }

    /** The sign, the exponent, the digits and an end mark; all but the sign are inverted in a negative number. */
    private static byte[] sortableNumber(BigDecimal number) {
        byte[] digits = number.unscaledValue().abs().toString().getBytes(US_ASCII);
        byte[] bytes = ByteBuffer.allocate(1 + Integer.BYTES + digits.length + 1)
                .put((byte) ('1' + number.signum()))
                .putInt((number.precision() - number.scale()) ^ Integer.MIN_VALUE)
                .put(digits)
                .array();
        for (int i = 1; number.signum() < 0 && i < bytes.length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return bytes;
    }
}
