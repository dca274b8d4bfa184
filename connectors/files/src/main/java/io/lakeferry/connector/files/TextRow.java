package io.lakeferry.connector.files;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One record of a text file. A parser fills the same object again and again. */
final class TextRow {
    enum Kind {
        NULL,
        /** Of CSV, where only its look tells a value's type; or JSON's true or false. */
        UNTYPED,
        /** Of JSON; it may still spell a time. */
        STRING,
        NUMBER
    }

    private char[] chars = new char[1024];
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private Kind[] kinds = new Kind[16];
    private int used;
    private int count;
    private long line;
    private @Nullable String fault;

    void begin(long firstLine) {
        used = 0;
        count = 0;
        line = firstLine;
        fault = null;
    }

    /** Cells that are passed over are NULL. */
    void set(int cell, Kind kind, char[] source, int offset, int length) {
        if (cell >= kinds.length) {
            starts = Arrays.copyOf(starts, 2 * cell);
            ends = Arrays.copyOf(ends, 2 * cell);
            kinds = Arrays.copyOf(kinds, 2 * cell);
        }
        if (length > chars.length - used) {
            chars = Arrays.copyOf(chars, 2 * (used + length));
        }
        for (; count <= cell; count++) {
            kinds[count] = Kind.NULL;
        }
        System.arraycopy(source, offset, chars, used, length);
        starts[cell] = used;
        used += length;
        ends[cell] = used;
        kinds[cell] = kind;
    }

    /** @param why never quotes a value */
    void refuse(String why) {
        fault = why;
    }

    @Nullable
    String fault() {
        return fault;
    }

    long line() {
        return line;
    }

    int count() {
        return count;
    }

    Kind kind(int cell) {
        return cell < count ? kinds[cell] : Kind.NULL;
    }

    char[] chars() {
        return chars;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    /** Where the value starts, after any spaces. */
    int bareStart(int cell) {
        int start = starts[cell];
        while (start < ends[cell] && chars[start] <= ' ') {
            start++;
        }
        return start;
    }

    /** Before {@link #bareStart} if the cell is blank. */
    int bareEnd(int cell) {
        int end = ends[cell];
        while (end > starts[cell] && chars[end - 1] <= ' ') {
            end--;
        }
        return end;
    }

    String text(int cell) {
        return new String(chars, starts[cell], ends[cell] - starts[cell]);
    }
}
