package io.lakeferry.batches;

import io.lakeferry.core.source.ValueException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;

/**
 * A page's definition and repetition levels: which entries are null, and where each array starts. It hears only of
 * those, and fills in the values between them, so that a plain value costs nothing here.
 */
final class Levels {
    private static final int EMPTY_ARRAY = 1;
    private static final int NULL_ELEMENT = 2;

    private final boolean ofArrays;
    private final boolean nullable;
    private int[] definitions = new int[64];
    private int[] repetitions;
    private int count;
    private int valuesSeen;
    private int elementsLeft;
    private int arrayStart;

    Levels(boolean ofArrays, boolean nullable) {
        this.nullable = nullable;
        this.ofArrays = ofArrays;
        this.repetitions = new int[ofArrays ? definitions.length : 0];
    }

    /** Accounts for the values that the page has gained since the last call. */
    void catchUp(int valueCount) {
        if (valueCount > valuesSeen) {
            add(1, valueCount - valuesSeen);
            valuesSeen = valueCount;
        }
    }

    void addNull() {
        if (!nullable && elementsLeft == 0) {
            throw new ValueException(
                    "NULL does not fit the destination's NOT NULL column", "Correct the row, or allow NULL there.");
        }
        add(0, 1);
    }

    void beginArray(int size) {
        if (size == 0) {
            add(EMPTY_ARRAY, 1);
        }
        elementsLeft = size;
        arrayStart = count;
    }

    /** Within an array, the level is 1 for a value and 0 for null, on top of that of the array itself. */
    private void add(int level, int entries) {
        int end = count + entries;
        if (end + HybridEncoding.GROUP > definitions.length) {
            definitions = Arrays.copyOf(definitions, Math.max(end + HybridEncoding.GROUP, count * 2));
            repetitions = Arrays.copyOf(repetitions, ofArrays ? definitions.length : 0);
        }
        if (elementsLeft == 0) {
            Arrays.fill(definitions, count, end, level);
        } else {
            Arrays.fill(definitions, count, end, NULL_ELEMENT + level);
            Arrays.fill(repetitions, Math.max(count, arrayStart + 1), end, 1);
            elementsLeft -= entries;
        }
        count = end;
    }

    int count() {
        return count;
    }

    void writeTo(PageCompressor page) {
        if (ofArrays) {
            writeWithLength(HybridEncoding.encode(repetitions, count, 1), page);
        }
        writeWithLength(HybridEncoding.encode(definitions, count, ofArrays ? 2 : 1), page);
    }

    private static void writeWithLength(byte[] encoded, PageCompressor page) {
        page.write(BytesUtils.intToBytes(encoded.length), Integer.BYTES);
        page.write(encoded, encoded.length);
    }

    void clear() {
        if (ofArrays) {
            Arrays.fill(repetitions, 0, count, 0);
        }
        count = 0;
        valuesSeen = 0;
    }
}
