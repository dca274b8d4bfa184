package io.lakeferry.connector.jdbc.write;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.ValueSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one batch, a step of some thousands at a time, and within a step column by column. */
public final class BatchRows implements AutoCloseable {
    private final List<Column> columns;
    private final List<String> names;
    private final int storedColumns;
    private final RowReader reader;
    private final long count;
    private long nextNumber;

    /** @param columns those of the batch and then, perhaps, one that numbers the rows from {@code firstNumber} on */
    BatchRows(ByteBuffer batch, List<Column> columns, List<String> names, int storedColumns, long firstNumber)
            throws IOException {
        DataFile file = DataFile.inMemory(batch);
        this.columns = columns;
        this.names = names;
        this.storedColumns = storedColumns;
        this.count = ParquetFooter.read(file).rows();
        this.reader =
                new RowReader(file, RoaringBitmap.bitmapOfRange(0, count), View.of(columns.subList(0, storedColumns)));
        this.nextNumber = firstNumber;
    }

    /** In the order of the table that is filled, whose identifiers for them are {@link #names}. */
    public List<Column> columns() {
        return columns;
    }

    public List<String> names() {
        return names;
    }

    public long count() {
        return count;
    }

    /** Returns the number of rows in the next step; 0 after the last. */
    public int next() {
        nextNumber += reader.count();
        try {
            return reader.next() ? reader.count() : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void copy(int column, ColumnSink sink) {
        if (column < storedColumns) {
            reader.copy(column, sink);
            return;
        }
        for (int row = 0; row < reader.count(); row++) {
            sink.writeLong(nextNumber + row);
        }
    }

    /** One column of this step, in the forms of {@link JavaValues}. */
    public List<@Nullable Object> values(int column) {
        List<@Nullable Object> values = new ArrayList<>(reader.count());
        copy(column, new ValueSink(columns.get(column).type(), values::add));
        return values;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
