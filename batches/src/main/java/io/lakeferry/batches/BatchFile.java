package io.lakeferry.batches;

import io.lakeferry.core.destination.BatchOutput;
import java.io.IOException;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/** Lets parquet-java lay out a file, page headers, indexes and footer included, on a {@link BatchOutput}. */
final class BatchFile extends PositionOutputStream implements OutputFile {
    private final BatchOutput output;
    private long position;

    private BatchFile(BatchOutput output) {
        this.output = output;
    }

    static ParquetFileWriter start(MessageType schema, BatchOutput output) throws IOException {
        ParquetFileWriter writer = new ParquetFileWriter(
                new BatchFile(output),
                schema,
                ParquetFileWriter.Mode.CREATE,
                /* rowGroupSize= */ 0,
                /* maxPaddingSize= */ 0,
                ByteValues.STATISTICS_BYTES,
                ByteValues.STATISTICS_BYTES,
                /* pageWriteChecksumEnabled= */ true);
        writer.start();
        return writer;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        output.write(bytes, offset, length);
        position += length;
    }
}
