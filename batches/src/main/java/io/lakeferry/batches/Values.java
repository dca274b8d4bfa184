package io.lakeferry.batches;

import org.apache.parquet.column.statistics.Statistics;

/** The non-null values of one page. */
sealed interface Values permits NumberValues, ByteValues {
    int count();

    long plainBytes();

    /** There must be at least one value. */
    void addBoundsTo(Statistics<?> statistics);

    void writePlain(PageCompressor page);

    boolean suitsDictionary();

    /** Equal for equal values. Unless {@link #isEntry} tells them apart, different for different ones. */
    long key(int index);

    /** Whether a value is the dictionary entry that has the same key, and whose plain encoding starts at the offset. */
    boolean isEntry(int index, byte[] entries, int offset);

    /** The plain encoding of one value. */
    byte[] plain(int index);

    void clear();
}
