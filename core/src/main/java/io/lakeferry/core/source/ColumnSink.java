package io.lakeferry.core.source;

import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.OffsetDateTime;

/** Takes the values of one column. Only the methods that fit the column's type may be called. */
public interface ColumnSink {
    int MAX_VALUE_BYTES = 256 * 1024 * 1024;

    void writeNull();

    /** A boolean as 0 or 1, an integer, a date, a timestamp, or a decimal's unscaled value. */
    void writeLong(long value);

    /** Several values of {@link #writeLong}, none of which is an element of an array. */
    default void writeLongs(long[] values, int offset, int count) {
        for (int i = 0; i < count; i++) {
            writeLong(values[offset + i]);
        }
    }

    void writeFloat(float value);

    void writeDouble(double value);

    /** A decimal's unscaled value, which must fit its precision. */
    void writeUnscaled(BigInteger value);

    /**
     * Binary data or UTF-8 text; the bytes are copied.
     *
     * @throws ValueException beyond {@link #MAX_VALUE_BYTES}
     */
    void writeBytes(byte[] bytes, int offset, int length);

    /** Starts an array: the next {@code size} values are its elements. */
    void beginArray(int size);

    /** @throws ValueException if the type cannot hold the value exactly */
    default void writeDecimal(BigDecimal value, ColumnType.Decimal type) {
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.DOWN);
        if (scaled.precision() > type.precision() || scaled.compareTo(value) != 0) {
            throw ValueException.doesNotFit("a number", type);
        }
        writeUnscaled(scaled.unscaledValue());
    }

    /** A timestamp that has an offset, or digits below the microsecond. Most sinks keep only its instant to the microsecond. */
    default void writeExactTime(OffsetDateTime value) {
        writeLong(value.toEpochSecond() * 1_000_000 + value.getNano() / 1000);
    }

    /** A date or timestamp that no calendar has, such as 0000-00-00. Only text can hold it. */
    default void writeInvalidDate(String text, String remedy) {
        throw new ValueException("a date that no calendar has does not fit a date or timestamp", remedy);
    }
}
