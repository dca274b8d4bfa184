package io.lakeferry.batches.match;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.core.source.ColumnSink;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * Folds the values of a step's rows, a column at a time, into 128 bits for each row. The seeds are drawn at start, so no
 * data can be made to collide.
 */
final class HashSink implements ColumnSink {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Hasher64 HIGH = Hashing.komihash5_0(RANDOM.nextLong());
    private static final Hasher64 LOW = Hashing.komihash5_0(RANDOM.nextLong());
    private static final long NULL_HIGH = RANDOM.nextLong();
    private static final long NULL_LOW = RANDOM.nextLong();

    final long[] high = new long[RowReader.MAX_STEP_ROWS];
    final long[] low = new long[RowReader.MAX_STEP_ROWS];
    private int row;
    private int elementsLeft;

    void startStep(int rows) {
        Arrays.fill(high, 0, rows, 0);
        Arrays.fill(low, 0, rows, 0);
    }

    void startColumn() {
        row = 0;
    }

    private void add(long highPart, long lowPart) {
        high[row] = HIGH.hashLongLongToLong(high[row], highPart);
        low[row] = LOW.hashLongLongToLong(low[row], lowPart);
        if (elementsLeft == 0 || --elementsLeft == 0) {
            row++;
        }
    }

    @Override
    public void writeNull() {
        add(NULL_HIGH, NULL_LOW);
    }

    @Override
    public void writeLong(long value) {
        add(value, value);
    }

    @Override
    public void writeLongs(long[] values, int offset, int count) {
        int first = row;
        for (int i = 0; i < count; i++) {
            high[first + i] = HIGH.hashLongLongToLong(high[first + i], values[offset + i]);
            low[first + i] = LOW.hashLongLongToLong(low[first + i], values[offset + i]);
        }
        row += count;
    }

    @Override
    public void writeFloat(float value) {
        writeLong(Float.floatToIntBits(value));
    }

    @Override
    public void writeDouble(double value) {
        writeLong(Double.doubleToLongBits(value));
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        if (value.bitLength() < Long.SIZE) {
            writeLong(value.longValue());
        } else {
            byte[] bytes = value.toByteArray();
            writeBytes(bytes, 0, bytes.length);
        }
    }

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {
        add(HIGH.hashBytesToLong(bytes, offset, length), LOW.hashBytesToLong(bytes, offset, length));
    }

    @Override
    public void beginArray(int size) {
        elementsLeft = size + 1;
        writeLong(size);
    }
}
