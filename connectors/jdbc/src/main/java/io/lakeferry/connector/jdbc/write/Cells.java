package io.lakeferry.connector.jdbc.write;

import io.lakeferry.batches.read.RowReader;
import io.lakeferry.core.source.ColumnSink;
import java.util.Arrays;

/** One column of a step, in the bytes of a bulk format. A subclass encodes each value, and then ends its cell. */
public abstract class Cells implements ColumnSink {
    protected byte[] bytes = new byte[1 << 10];
    protected int length;

    /** Where each cell starts, and so where the one before it ends. */
    private final int[] starts = new int[RowReader.MAX_STEP_ROWS + 1];

    private int count;

    protected final void reserve(int more) {
        if (bytes.length - length < more) {
            bytes = Arrays.copyOf(bytes, (int) Math.max((long) length + more, Math.min(2L * bytes.length, 1 << 30)));
        }
    }

    protected final void endCell() {
        starts[++count] = length;
    }

    final void clear() {
        length = 0;
        count = 0;
    }

    /** Copies each cell to the position of its row, and moves that on. */
    final void scatter(byte[] rows, int[] positions) {
        for (int row = 0; row < count; row++) {
            int size = starts[row + 1] - starts[row];
            System.arraycopy(bytes, starts[row], rows, positions[row], size);
            positions[row] += size;
        }
    }

    /** Adds the size of each cell to that of its row. */
    final void measure(int[] sizes) {
        for (int row = 0; row < count; row++) {
            sizes[row] += starts[row + 1] - starts[row];
        }
    }
}
