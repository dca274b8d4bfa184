package io.lakeferry.batches;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;

/** A page's definition and repetition levels: which entries are null, and where each array starts. */
final class Levels {
    private static final int EMPTY_ARRAY = 1;
    private static final int NULL_ELEMENT = 2;

    private final boolean ofArrays;
    private int[] definitions = new int[64];
    private int[] repetitions;
    private int count;
    private int elementsLeft;
    private int arrayStart;

    Levels(boolean ofArrays) {
        this.ofArrays = ofArrays;
        this.repetitions = new int[ofArrays ? definitions.length : 0];
    }

    /** @param present 1 for a value, 0 for null */
    void add(int present) {
        if (count == definitions.length) {
            definitions = Arrays.copyOf(definitions, count * 2);
            repetitions = Arrays.copyOf(repetitions, ofArrays ? count * 2 : 0);
        }
        if (elementsLeft == 0) {
            definitions[count++] = present;
        } else {
            elementsLeft--;
            repetitions[count] = count == arrayStart ? 0 : 1;
            definitions[count++] = NULL_ELEMENT + present;
        }
    }

    void beginArray(int size) {
        if (size == 0) {
            add(EMPTY_ARRAY);
        }
        elementsLeft = size;
        arrayStart = count;
    }

    boolean isInArray() {
        return elementsLeft > 0;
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
    }
}
