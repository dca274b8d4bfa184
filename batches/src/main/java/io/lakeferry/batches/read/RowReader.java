package io.lakeferry.batches.read;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.Casts;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.ValueSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads chosen rows of a Parquet file, a step of some thousands at a time, and within a step column by column. It
 * holds one page of each column.
 */
public final class RowReader implements AutoCloseable {
    public static final int MAX_STEP_ROWS = 4096;

    private final DataFile file;
    private final List<Column> columns;
    private final PeekableIntIterator wanted;
    private final Iterator<BlockMetaData> groups;
    /** Each column is either stored or has a fixed value. */
    private final Map<Integer, StoredColumn> stored = new HashMap<>();

    private final Map<Integer, Consumer<ColumnSink>> fixed = new HashMap<>();
    private final Map<Integer, ChunkReader> chunks = new HashMap<>();
    private final PageDecompressor decompressor = new PageDecompressor();
    private final int[] positions = new int[MAX_STEP_ROWS];
    private final SeekableByteChannel channel;
    private int groupEnd;
    private int count;

    public RowReader(DataFile file, RoaringBitmap rows, View view) throws IOException {
        ParquetFooter footer = ParquetFooter.read(file);
        this.file = file;
        this.columns = view.columns();
        this.wanted = rows.getIntIterator();
        this.groups = footer.rowGroups().iterator();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Optional<Object> value =
                    view.fixed().getOrDefault(column.foldedName(), file.fixed().get(column.foldedName()));
            Optional<StoredColumn> found = value == null ? footer.find(column) : Optional.empty();
            if (found.isPresent()) {
                stored.put(index, found.get());
            } else {
                fixed.put(index, JavaValues.writer(column.type(), value == null ? null : value.orElse(null)));
            }
        }
        this.channel = file.open();
    }

    /** Calls {@code step} until all the rows have been offered, in the order of the file. */
    public static void read(DataFile file, RoaringBitmap rows, View view, Consumer<RowReader> step) {
        read(file, rows, view, MAX_STEP_ROWS, step);
    }

    public static void read(DataFile file, RoaringBitmap rows, View view, int stepRows, Consumer<RowReader> step) {
        try (RowReader reader = new RowReader(file, rows, view)) {
            while (reader.next(Math.min(stepRows, MAX_STEP_ROWS))) {
                step.accept(reader);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Moves on to the next step, if there is one. */
    public boolean next() throws IOException {
        return next(MAX_STEP_ROWS);
    }

    private boolean next(int stepRows) throws IOException {
        if (!wanted.hasNext()) {
            return false;
        }
        int end;
        try {
            end = seek(wanted.peekNext());
        } catch (RuntimeException e) {
            throw ParquetFooter.unreadable(
                    file,
                    e.getClass() == IllegalArgumentException.class && e.getMessage() != null
                            ? "has " + e.getMessage()
                            : "is damaged");
        }
        count = 0;
        while (count < stepRows && wanted.hasNext() && wanted.peekNext() < end) {
            positions[count++] = wanted.next();
        }
        return true;
    }

    private int seek(int row) throws IOException {
        while (row >= groupEnd) {
            BlockMetaData group = groups.next();
            stored.forEach((index, column) ->
                    chunks.put(index, new ChunkReader(channel, decompressor, column, group, groupEnd)));
            groupEnd = Math.toIntExact(groupEnd + group.getRowCount());
        }
        int end = groupEnd;
        for (ChunkReader chunk : chunks.values()) {
            end = Math.min(end, chunk.seek(row));
        }
        return end;
    }

    /** The number of rows in this step. */
    public int count() {
        return count;
    }

    /** Where the rows of this step are in the file. The array is longer, and is reused. */
    public int[] positions() {
        return positions;
    }

    public void copy(int column, ColumnSink sink) {
        copy(column, positions, count, sink);
    }

    /** Copies some rows of this step: those at the first {@code chosen} positions, which ascend. */
    public void copy(int column, int[] somePositions, int chosen, ColumnSink sink) {
        StoredColumn source = stored.get(column);
        if (source != null) {
            requireNonNull(chunks.get(column))
                    .write(
                            somePositions,
                            chosen,
                            Casts.of(source.type(), columns.get(column).type(), sink));
            return;
        }
        Consumer<ColumnSink> value = requireNonNull(fixed.get(column));
        for (int row = 0; row < chosen; row++) {
            value.accept(sink);
        }
    }

    /** One column of this step as objects, in the forms of {@link JavaValues}. */
    public List<@Nullable Object> values(int column) {
        List<@Nullable Object> values = new ArrayList<>(count);
        copy(column, new ValueSink(columns.get(column).type(), values::add));
        return values;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
