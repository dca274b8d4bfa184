package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.util.UUID;
import java.util.stream.LongStream;
import org.postgresql.util.ByteConverter;

/** Decodes single values of one column from PostgreSQL's binary format. */
final class FieldDecoder {
    /** PostgreSQL counts from 2000-01-01. */
    static final int EPOCH_DAYS = 10_957;

    static final long EPOCH_MICROSECONDS = EPOCH_DAYS * 86_400_000_000L;
    static final int NUMERIC_HEADER_BYTES = 8;
    static final int NUMERIC_NEGATIVE = 0x4000;
    static final int DIGITS_PER_GROUP = 4;
    private static final int LONG_DIGITS = 18;
    static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(US_ASCII);

    private final ColumnFormat format;
    private final ColumnFormat.Wire wire;
    private final ColumnSink sink;
    private final boolean isArray;
    private final int scale;
    private final long unscaledLimit;
    private final byte[] uuidText = new byte[36];

    FieldDecoder(ColumnFormat format, ColumnSink sink) {
        this.format = format;
        this.wire = format.wire();
        this.sink = sink;
        this.isArray = format.isArray();
        ColumnType.Decimal decimal =
                format.valueType() instanceof ColumnType.Decimal type ? type : new ColumnType.Decimal(0, 0);
        this.scale = decimal.scale();
        this.unscaledLimit = POWERS_OF_TEN[Math.min(decimal.precision(), LONG_DIGITS)];
    }

    ColumnFormat format() {
        return format;
    }

    ColumnSink sink() {
        return sink;
    }

    boolean isArray() {
        return isArray;
    }

    void decode(byte[] bytes, int position, int length) {
        switch (wire) {
            case BOOLEAN -> sink.writeLong(bytes[position]);
            case INT2 -> sink.writeLong(BigEndian.int16(bytes, position));
            case INT4 -> sink.writeLong(BigEndian.int32(bytes, position));
            case INT8 -> sink.writeLong(BigEndian.int64(bytes, position));
            case UNSIGNED_INT4 -> sink.writeLong(Integer.toUnsignedLong(BigEndian.int32(bytes, position)));
            case FLOAT4 -> sink.writeFloat(Float.intBitsToFloat(BigEndian.int32(bytes, position)));
            case FLOAT8 -> sink.writeDouble(Double.longBitsToDouble(BigEndian.int64(bytes, position)));
            case NUMERIC -> decodeNumeric(bytes, position, length);
            case BYTES -> sink.writeBytes(bytes, position, length);
            // The text follows a version byte.
            case JSONB -> sink.writeBytes(bytes, position + 1, length - 1);
            case UUID -> decodeUuid(bytes, position);
            case DATE -> decodeDate(BigEndian.int32(bytes, position));
            case TIMESTAMP -> decodeTimestamp(BigEndian.int64(bytes, position));
        }
    }

    /** A numeric is a sign and groups of four digits; {@code weight} is the power of 10,000 of the first. */
    private void decodeNumeric(byte[] bytes, int position, int length) {
        int groups = BigEndian.int16(bytes, position);
        int weight = BigEndian.int16(bytes, position + 2);
        int sign = BigEndian.int16(bytes, position + 4);
        if (sign != 0 && sign != NUMERIC_NEGATIVE) {
            throw ValueException.doesNotFit("NaN or infinity", format.valueType());
        }
        // The power of ten that takes the groups, read as one integer, to the unscaled value.
        int exponent = (weight + 1 - groups) * DIGITS_PER_GROUP + scale;
        if (groups * DIGITS_PER_GROUP + Math.max(0, exponent) <= LONG_DIGITS && exponent > -DIGITS_PER_GROUP) {
            long digits = 0;
            for (int group = 0; group < groups; group++) {
                digits =
                        digits * 10_000 + BigEndian.int16(bytes, position + NUMERIC_HEADER_BYTES + group * Short.BYTES);
            }
            long unscaled = exponent >= 0 ? digits * POWERS_OF_TEN[exponent] : dropDigits(digits, -exponent);
            if (unscaled < unscaledLimit && (exponent >= 0 || unscaled * POWERS_OF_TEN[-exponent] == digits)) {
                sink.writeLong(sign == 0 ? unscaled : -unscaled);
                return;
            }
        }
        sink.writeDecimal(
                (BigDecimal) ByteConverter.numeric(bytes, position, length), (ColumnType.Decimal) format.valueType());
    }

    /** Division by a constant compiles to a multiplication. */
    private static long dropDigits(long value, int count) {
        return count == 1 ? value / 10 : count == 2 ? value / 100 : value / 1000;
    }

    private void decodeUuid(byte[] bytes, int position) {
        int length = 0;
        for (int i = 0; i < 16; i++) {
            if (i == 4 || i == 6 || i == 8 || i == 10) {
                uuidText[length++] = '-';
            }
            uuidText[length++] = HEX_DIGITS[(bytes[position + i] >> 4) & 0xF];
            uuidText[length++] = HEX_DIGITS[bytes[position + i] & 0xF];
        }
        sink.writeBytes(uuidText, 0, length);
    }

    private void decodeDate(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            throw ValueException.doesNotFit("infinity", format.valueType());
        }
        sink.writeLong((long) days + EPOCH_DAYS);
    }

    private void decodeTimestamp(long microseconds) {
        if (microseconds == Long.MIN_VALUE || microseconds > Long.MAX_VALUE - EPOCH_MICROSECONDS) {
            throw ValueException.doesNotFit("infinity or a time after the year 294247", format.valueType());
        }
        sink.writeLong(microseconds + EPOCH_MICROSECONDS);
    }
}
