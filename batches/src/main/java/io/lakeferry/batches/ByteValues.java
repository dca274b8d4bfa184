package io.lakeferry.batches;

import io.lakeferry.core.source.ValueException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** Text, binary data and wide decimals, kept in Parquet's plain encoding from the start. */
final class ByteValues extends Values {
    static final int STATISTICS_BYTES = 64;

    private static final int MAX_KEPT_BUFFER_BYTES = 4 << 20;
    private static final int MAX_DICTIONARY_VALUE_BYTES = 1024;
    /** Lets eight bytes be read at the start of any value, and a decimal be written as two whole words. */
    private static final int SLACK = 2 * Long.BYTES;

    private static final VarHandle LITTLE_INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle BIG_LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final PrimitiveType type;
    private final int lengthBytes;
    /** Flips the top bit of decimals, so that they too compare as unsigned bytes. */
    private final long signFlip;

    private byte[] buffer = new byte[0];
    /** Where each value's encoding starts; one more entry marks the end. */
    private int[] offsets = new int[1];

    ByteValues(PrimitiveType type, Levels levels, ByteCount pendingBytes) {
        super(levels, pendingBytes);
        boolean isDecimal = type.getTypeLength() > 0;
        this.type = type;
        this.lengthBytes = isDecimal ? 0 : Integer.BYTES;
        this.signFlip = isDecimal ? Long.MIN_VALUE : 0;
    }

    @Override
    public void writeBytes(byte[] source, int offset, int length) {
        if (length > MAX_VALUE_BYTES) {
            throw new ValueException(
                    "a value of " + length + " bytes is beyond the limit of 256 MiB",
                    "Copy a query that leaves the value out or divides it.");
        }
        pendingBytes.add(length);
        int position = reserve(Integer.BYTES + length);
        LITTLE_INTS.set(buffer, position, length);
        System.arraycopy(source, offset, buffer, position + Integer.BYTES, length);
    }

    @Override
    public void writeLong(long value) {
        addDecimal(value >> (Long.SIZE - 1), value);
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        addDecimal(value.shiftRight(Long.SIZE).longValueExact(), value.longValue());
    }

    /** Takes the two halves of a 128-bit number. The type is always wider than the low half. */
    private void addDecimal(long high, long low) {
        int highBytes = type.getTypeLength() - Long.BYTES;
        int position = reserve(type.getTypeLength());
        BIG_LONGS.set(buffer, position, high << (Long.SIZE - highBytes * Byte.SIZE));
        BIG_LONGS.set(buffer, position + highBytes, low);
    }

    private int reserve(int length) {
        int position = offsets[count];
        if (length > buffer.length - position - SLACK) {
            buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(position, length + SLACK), buffer.length * 2));
        }
        if (++count == offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(64, count * 2));
        }
        offsets[count] = position + length;
        return position;
    }

    private int start(int index) {
        return offsets[index] + lengthBytes;
    }

    private int length(int index) {
        return offsets[index + 1] - start(index);
    }

    /** Up to eight bytes as a big-endian number, padded with zeros. */
    private long word(int position, int length) {
        long word = (long) BIG_LONGS.get(buffer, position);
        // Without a branch, which lengths would defeat; in two shifts, as one of 64 bits would shift nothing.
        int halfBits = Math.min(length, Long.BYTES) * (Byte.SIZE / 2);
        return word & ~(-1L >>> halfBits >>> halfBits);
    }

    @Override
    long plainBytes() {
        return offsets[count];
    }

    @Override
    void addBoundsTo(Statistics<?> statistics) {
        int min = 0;
        int max = 0;
        long minRank = rank(0);
        long maxRank = minRank;
        for (int i = 1; i < count; i++) {
            long rank = rank(i);
            if (rank <= minRank && (rank < minRank || breakTie(i, min) < 0)) {
                min = i;
                minRank = rank;
            }
            if (rank >= maxRank && (rank > maxRank || breakTie(i, max) > 0)) {
                max = i;
                maxRank = rank;
            }
        }
        // Cut now: the file writer would otherwise hold on to whole values until the footer.
        BinaryTruncator truncator = BinaryTruncator.getTruncator(type);
        statistics.updateStats(Binary.fromConstantByteArray(
                truncator.truncateMin(view(min), STATISTICS_BYTES).getBytes()));
        statistics.updateStats(Binary.fromConstantByteArray(
                truncator.truncateMax(view(max), STATISTICS_BYTES).getBytes()));
    }

    /** Orders values by their first eight bytes. */
    private long rank(int index) {
        return word(start(index), length(index)) ^ signFlip ^ Long.MIN_VALUE;
    }

    private int breakTie(int left, int right) {
        return length(left) <= Long.BYTES || length(right) <= Long.BYTES
                ? length(left) - length(right)
                : Arrays.compareUnsigned(
                        buffer, start(left), offsets[left + 1], buffer, start(right), offsets[right + 1]);
    }

    private Binary view(int index) {
        return Binary.fromReusedByteArray(buffer, start(index), length(index));
    }

    @Override
    void writePlain(PageCompressor page) {
        page.write(buffer, offsets[count]);
    }

    @Override
    boolean suitsDictionary() {
        return offsets[count] / count <= MAX_DICTIONARY_VALUE_BYTES;
    }

    @Override
    long[] keys() {
        long[] keys = new long[count];
        for (int i = 0; i < count; i++) {
            keys[i] = key(i);
        }
        return keys;
    }

    /** A short value is its own key, with its length in the last byte. Longer ones are hashed, and end in 0xFF. */
    private long key(int index) {
        int position = start(index);
        int length = length(index);
        if (length < Long.BYTES) {
            return word(position, length) | length;
        }
        long hash = length;
        for (int done = 0; done < length; done += Long.BYTES) {
            hash = (hash ^ word(position + done, length - done)) * ValueDictionary.GOLDEN_RATIO;
            hash ^= hash >>> 29;
        }
        return hash | 0xFF;
    }

    @Override
    boolean areEntries(int[] indexes, byte[] entries, int[] entryOffsets) {
        for (int i = 0; i < count; i++) {
            if (length(i) >= Long.BYTES
                    && !Arrays.equals(
                            buffer,
                            offsets[i],
                            offsets[i + 1],
                            entries,
                            entryOffsets[indexes[i]],
                            entryOffsets[indexes[i] + 1])) {
                return false;
            }
        }
        return true;
    }

    @Override
    byte[] plain(int index) {
        return Arrays.copyOfRange(buffer, offsets[index], offsets[index + 1]);
    }

    @Override
    void clear() {
        // Each column keeps only what it needs for ordinary pages, not for the largest that it ever saw.
        if (buffer.length > MAX_KEPT_BUFFER_BYTES || buffer.length > 4 * offsets[count] + 4096) {
            buffer = new byte[0];
        }
        super.clear();
    }
}
