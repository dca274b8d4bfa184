package io.lakeferry.connector.jdbc.write;

import io.lakeferry.batches.read.RowReader;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A batch as the stream that a bulk path reads: the cells of each row one after another. */
public final class RowBytes extends InputStream {
    private final BatchRows rows;
    private final List<Cells> columns;
    private final byte[] rowStart;
    private final int[] positions = new int[RowReader.MAX_STEP_ROWS];
    private byte[] step;
    private int position;
    private int end;
    private boolean ended;

    /** @param encoder gives the encoder of the column at an index */
    public RowBytes(BatchRows rows, IntFunction<Cells> encoder, byte[] header, byte[] rowStart) {
        this.rows = rows;
        this.columns =
                IntStream.range(0, rows.columns().size()).mapToObj(encoder).toList();
        this.rowStart = rowStart;
        this.step = header.clone();
        this.end = header.length;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (position == end && !encodeStep()) {
            return -1;
        }
        int count = Math.min(length, end - position);
        System.arraycopy(step, position, target, offset, count);
        position += count;
        return count;
    }

    @Override
    public int read() {
        return position == end && !encodeStep() ? -1 : Byte.toUnsignedInt(step[position++]);
    }

    private boolean encodeStep() {
        int count = ended ? 0 : rows.next();
        ended = count == 0;
        Arrays.fill(positions, 0, count, rowStart.length);
        for (int index = 0; !ended && index < columns.size(); index++) {
            columns.get(index).clear();
            rows.copy(index, columns.get(index));
            columns.get(index).measure(positions);
        }
        position = 0;
        end = Arrays.stream(positions, 0, count).reduce(0, Math::addExact);
        if (step.length < end) {
            step = new byte[end];
        }
        for (int row = 0, start = 0; row < count; row++) {
            int size = positions[row];
            System.arraycopy(rowStart, 0, step, start, rowStart.length);
            positions[row] = start + rowStart.length;
            start += size;
        }
        if (!ended) {
            columns.forEach(column -> column.scatter(step, positions));
        }
        return !ended;
    }
}
