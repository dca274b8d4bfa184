package io.lakeferry.batches;

import io.lakeferry.core.source.ColumnSink;
import org.apache.parquet.column.statistics.Statistics;

/** Takes one column's input, and holds the non-null values of its current page. */
abstract sealed class Values implements ColumnSink permits NumberValues, ByteValues {
    private final Levels levels;
    final ByteCount pendingBytes;
    int count;

    Values(Levels levels, ByteCount pendingBytes) {
        this.levels = levels;
        this.pendingBytes = pendingBytes;
    }

    @Override
    public final void writeNull() {
        levels.catchUp(count);
        levels.addNull();
    }

    @Override
    public final void beginArray(int size) {
        levels.catchUp(count);
        levels.beginArray(size);
        pendingBytes.add((long) size * Long.BYTES);
    }

    @Override
    public final void writeFloat(float value) {
        writeLong(Float.floatToRawIntBits(value));
    }

    @Override
    public final void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    final int count() {
        return count;
    }

    void clear() {
        count = 0;
    }

    abstract long plainBytes();

    /** There must be at least one value. */
    abstract void addBoundsTo(Statistics<?> statistics);

    abstract void writePlain(PageCompressor page);

    abstract boolean suitsDictionary();

    /** A key for each value: equal for equal values, and nearly always different for others. */
    abstract long[] keys();

    /** Whether each value is the dictionary entry that its key led to. The entries are in plain encoding. */
    abstract boolean areEntries(int[] indexes, byte[] entries, int[] entryOffsets);

    /** The plain encoding of one value. */
    abstract byte[] plain(int index);
}
