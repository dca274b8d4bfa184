package io.lakeferry.batches;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Booleans, integers and the bits of floating-point numbers. */
final class NumberValues extends Values {
    private final PrimitiveTypeName type;
    private final int width;
    private long[] values = new long[0];

    NumberValues(PrimitiveType type, Levels levels, ByteCount pendingBytes) {
        super(levels, pendingBytes);
        this.type = type.getPrimitiveTypeName();
        this.width = this.type == PrimitiveTypeName.INT64 || this.type == PrimitiveTypeName.DOUBLE
                ? Long.BYTES
                : Integer.BYTES;
    }

    @Override
    public void writeLong(long value) {
        if (count == values.length) {
            values = Arrays.copyOf(values, Math.max(64, count * 2));
        }
        values[count++] = value;
    }

    @Override
    public void writeLongs(long[] source, int offset, int length) {
        if (count + length > values.length) {
            values = Arrays.copyOf(values, Math.max(count + length, count * 2));
        }
        System.arraycopy(source, offset, values, count, length);
        count += length;
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        writeLong(value.longValueExact());
    }

    @Override
    public void writeBytes(byte[] source, int offset, int length) {
        throw new IllegalStateException("bytes for a column of " + type);
    }

    @Override
    long plainBytes() {
        return (long) count * width;
    }

    @Override
    void addBoundsTo(Statistics<?> statistics) {
        if (type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE) {
            // NaN and signed zeros have rules of their own, which the library knows.
            for (int i = 0; i < count; i++) {
                addTo(statistics, values[i]);
            }
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        addTo(statistics, min);
        addTo(statistics, max);
    }

    private void addTo(Statistics<?> statistics, long value) {
        switch (type) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            case INT64 -> statistics.updateStats(value);
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> throw new IllegalStateException(type + " is not a number");
        }
    }

    @Override
    void writePlain(PageCompressor page) {
        byte[] plain = type == PrimitiveTypeName.BOOLEAN ? bits() : plain(0, count);
        page.write(plain, plain.length);
    }

    private byte[] bits() {
        byte[] bits = new byte[BytesUtils.paddedByteCountFromBits(count)];
        for (int i = 0; i < count; i++) {
            bits[i / Byte.SIZE] |= (byte) (values[i] << (i % Byte.SIZE));
        }
        return bits;
    }

    private byte[] plain(int from, int length) {
        ByteBuffer plain = ByteBuffer.allocate(length * width).order(ByteOrder.LITTLE_ENDIAN);
        if (width == Long.BYTES) {
            plain.asLongBuffer().put(values, from, length);
        } else {
            for (int i = 0; i < length; i++) {
                plain.putInt(i * Integer.BYTES, (int) values[from + i]);
            }
        }
        return plain.array();
    }

    @Override
    boolean suitsDictionary() {
        return type != PrimitiveTypeName.BOOLEAN;
    }

    @Override
    long[] keys() {
        return values;
    }

    @Override
    boolean areEntries(int[] indexes, byte[] entries, int[] entryOffsets) {
        return true;
    }

    @Override
    byte[] plain(int index) {
        return plain(index, 1);
    }
}
