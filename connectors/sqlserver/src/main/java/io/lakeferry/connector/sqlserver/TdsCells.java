package io.lakeferry.connector.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.connector.jdbc.SpelledValues;
import io.lakeferry.connector.jdbc.write.Cells;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.time.LocalDate;

/** Encodes one column as the values of TDS rows: each is its length, and then its bytes with the lowest first. */
final class TdsCells extends Cells {
    private static final long DAY_MICROSECONDS = 86_400_000_000L;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final int DATE_BYTES = 3;
    private static final int TIME_BYTES = 5;
    private static final int DECIMAL_BYTES = 16;
    private static final long NULL_LENGTH = -1;
    /** A value of a max type comes in chunks, and ends with an empty one. */
    private static final long UNKNOWN_LENGTH = -2;
    /** What any value takes, beside its text or binary data. */
    private static final int MAX_FRAME_BYTES = 32;

    private final BulkType type;

    TdsCells(BulkType type) {
        this.type = type;
    }

    private void put(long value, int size) {
        for (int index = 0; index < size; index++) {
            bytes[length++] = (byte) (value >> (Byte.SIZE * index));
        }
    }

    private void writeNumber(long value, int size) {
        reserve(MAX_FRAME_BYTES);
        put(size, 1);
        put(value, size);
        endCell();
    }

    @Override
    public void writeNull() {
        reserve(MAX_FRAME_BYTES);
        switch (type.code()) {
            case Types.NVARCHAR, Types.VARCHAR, Types.VARBINARY ->
                put(NULL_LENGTH, type.isMax() ? Long.BYTES : Short.BYTES);
            default -> put(0, 1);
        }
        endCell();
    }

    @Override
    public void writeLong(long value) {
        switch (type.code()) {
            case Types.BIT -> writeNumber(value, 1);
            case Types.SMALLINT -> writeNumber(value, Short.BYTES);
            case Types.INTEGER -> writeNumber(value, Integer.BYTES);
            case Types.DATE -> writeNumber(value - FIRST_DAY, DATE_BYTES);
            case Types.TIMESTAMP ->
                writeNumber(
                        ((Math.floorDiv(value, DAY_MICROSECONDS) - FIRST_DAY) << (Byte.SIZE * TIME_BYTES))
                                | Math.floorMod(value, DAY_MICROSECONDS),
                        TIME_BYTES + DATE_BYTES);
            case Types.DECIMAL -> writeDecimal(value < 0, value < 0 ? -value : value, 0);
            default -> writeNumber(value, Long.BYTES);
        }
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        BigInteger magnitude = value.abs();
        writeDecimal(
                value.signum() < 0,
                magnitude.longValue(),
                magnitude.shiftRight(Long.SIZE).longValue());
    }

    /** The halves of the magnitude are unsigned. */
    private void writeDecimal(boolean negative, long low, long high) {
        reserve(MAX_FRAME_BYTES);
        put(1 + DECIMAL_BYTES, 1);
        put(negative ? 0 : 1, 1);
        put(low, Long.BYTES);
        put(high, Long.BYTES);
        endCell();
    }

    @Override
    public void writeFloat(float value) {
        writeNumber(Float.floatToRawIntBits(value), Float.BYTES);
    }

    @Override
    public void writeDouble(double value) {
        writeNumber(Double.doubleToRawLongBits(value), Double.BYTES);
    }

    @Override
    public void writeBytes(byte[] source, int offset, int size) {
        if (type.code() != Types.NVARCHAR) {
            writeContent(source, offset, size);
        } else if (SpelledValues.isAscii(source, offset, size)) {
            begin(2 * size);
            for (int index = offset; index < offset + size; index++) {
                bytes[length++] = source[index];
                bytes[length++] = 0;
            }
            end(size);
        } else {
            byte[] units = new String(source, offset, size, UTF_8).getBytes(StandardCharsets.UTF_16LE);
            writeContent(units, 0, units.length);
        }
    }

    private void writeContent(byte[] source, int offset, int size) {
        begin(size);
        System.arraycopy(source, offset, bytes, length, size);
        length += size;
        end(size);
    }

    private void begin(int size) {
        reserve(MAX_FRAME_BYTES + size);
        if (type.isMax()) {
            put(UNKNOWN_LENGTH, Long.BYTES);
        }
        put(size, type.isMax() ? Integer.BYTES : Short.BYTES);
    }

    private void end(int size) {
        if (type.isMax() && size > 0) {
            put(0, Integer.BYTES);
        }
        endCell();
    }

    @Override
    public void beginArray(int size) {
        throw new IllegalStateException("arrays come as text");
    }
}
