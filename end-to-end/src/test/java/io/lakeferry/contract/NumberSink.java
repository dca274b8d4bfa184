package io.lakeferry.contract;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** Keeps the whole numbers written to any column, and drops the rest. */
public final class NumberSink implements RowSink, ColumnSink {
    private final LongStream.Builder numbers = LongStream.builder();

    public long[] sortedNumbers() {
        return numbers.build().sorted().toArray();
    }

    @Override
    public ColumnSink column(int index) {
        return this;
    }

    @Override
    public void writeLong(long value) {
        numbers.add(value);
    }

    @Override
    public void endRow() {}

    @Override
    public void writeNull() {}

    @Override
    public void writeFloat(float value) {}

    @Override
    public void writeDouble(double value) {}

    @Override
    public void writeUnscaled(BigInteger value) {}

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {}

    @Override
    public void beginArray(int size) {}
}
