package io.lakeferry.batches;

import io.lakeferry.core.destination.BatchOutput;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.type.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows as a series of zstd-compressed Parquet files. It holds one page of raw values and one compressed row
 * group, however many rows pass. Not safe for use by several threads.
 */
public final class BatchWriter implements RowSink, AutoCloseable {
    private static final int PAGE_ROWS = 20_000;
    /** Across all columns, so that wide rows and long values end a page early. */
    private static final long PAGE_BYTES = 8L << 20;

    private static final long ROW_GROUP_BYTES = 32L << 20;
    /** Readers decode a row group per task: this bounds their memory on data that compresses very well. */
    private static final long ROW_GROUP_RAW_BYTES = 256L << 20;

    private final MessageType schema;
    private final ColumnEncoder[] encoders;
    private final ByteCount pendingBytes = new ByteCount();
    private final PageCompressor compressor = new PageCompressor();
    private final BatchOutput output;
    private final long batchBytes;
    private final LongConsumer progress;
    private final int pageRowLimit;
    private final long pageBytes;
    private final long rowGroupBytes;

    private @Nullable ParquetFileWriter batch;
    private int pageRows;
    private long groupRows;
    private long groupRawBytes;
    private long rows;

    /**
     * @param batchBytes a batch ends with the row group that brings it to this size
     * @param progress is told the number of rows so far, after each page
     */
    public BatchWriter(List<Column> columns, long batchBytes, BatchOutput output, LongConsumer progress) {
        this(columns, batchBytes, output, progress, 1);
    }

    /** @param share how many writers hold rows at once, in the memory that one alone may take */
    public BatchWriter(List<Column> columns, long batchBytes, BatchOutput output, LongConsumer progress, int share) {
        this.pageBytes = PAGE_BYTES / share;
        this.rowGroupBytes = Math.min(ROW_GROUP_BYTES / share, batchBytes);
        this.schema = ParquetSchema.of(columns);
        this.output = output;
        this.batchBytes = batchBytes;
        this.progress = progress;
        List<ColumnDescriptor> descriptors = schema.getColumns();
        this.encoders = IntStream.range(0, columns.size())
                .mapToObj(index -> new ColumnEncoder(
                        descriptors.get(index), columns.get(index).nullable(), pendingBytes))
                .toArray(ColumnEncoder[]::new);
        this.pageRowLimit = (int) Math.min(PAGE_ROWS, pageBytes / Long.BYTES / columns.size());
    }

    @Override
    public ColumnSink column(int index) {
        return encoders[index].sink();
    }

    @Override
    public void endRow() {
        endRows(1);
    }

    @Override
    public boolean takesColumns() {
        return true;
    }

    /** Ends several rows, whose values may have come a column at a time. */
    @Override
    public void endRows(int count) {
        pageRows += count;
        if (pageRows >= pageRowLimit || pendingBytes.get() >= pageBytes) {
            flush(false);
        }
    }

    /** Ends the last batch. Without rows there is none. */
    public void finish() {
        flush(true);
    }

    private void flush(boolean last) {
        try {
            long groupBytes = 0;
            for (ColumnEncoder encoder : encoders) {
                if (pageRows > 0) {
                    groupRawBytes += encoder.endPage(pageRows, compressor);
                }
                groupBytes += encoder.heldBytes();
            }
            groupRows += pageRows;
            rows += pageRows;
            pageRows = 0;
            pendingBytes.reset();
            progress.accept(rows);
            boolean groupIsFull = groupBytes >= rowGroupBytes || groupRawBytes >= ROW_GROUP_RAW_BYTES;
            if (groupRows > 0 && (last || groupIsFull)) {
                writeRowGroup();
            }
            if (batch != null && (last || groupBytes >= batchBytes || batch.getPos() >= batchBytes)) {
                batch.end(Map.of());
                batch = null;
                output.endBatch();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeRowGroup() throws IOException {
        if (batch == null) {
            batch = BatchFile.start(schema, output);
        }
        batch.startBlock(groupRows);
        for (ColumnEncoder encoder : encoders) {
            encoder.writeChunk(batch, compressor);
        }
        batch.endBlock();
        groupRows = 0;
        groupRawBytes = 0;
    }

    @Override
    public void close() {
        compressor.close();
    }
}
