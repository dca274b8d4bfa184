package io.lakeferry.batches;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Collects one column's values in arrays and encodes them a page at a time. parquet-java's own column writers do
 * their bookkeeping per value, which costs several times as much.
 */
final class ColumnEncoder implements ColumnSink {
    private record Page(
            int entries, int rows, PageCompressor.Compressed content, Statistics<?> statistics, Encoding encoding) {}

    private final ColumnDescriptor descriptor;
    private final boolean nullable;
    private final Levels levels;
    private final NumberValues numbers;
    private final ByteValues bytes;
    /** Whichever of the two holds this column's type. */
    private final Values values;

    private final ByteCount pendingBytes;
    private final List<Page> pages = new ArrayList<>();
    private ValueDictionary dictionary = new ValueDictionary();
    private long pageBytes;

    ColumnEncoder(ColumnDescriptor descriptor, boolean nullable, ByteCount pendingBytes) {
        PrimitiveType type = descriptor.getPrimitiveType();
        this.descriptor = descriptor;
        this.nullable = nullable;
        this.pendingBytes = pendingBytes;
        this.levels = new Levels(descriptor.getMaxRepetitionLevel() > 0);
        this.numbers = new NumberValues(type);
        this.bytes = new ByteValues(type);
        boolean isBytes = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
                || type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
        this.values = isBytes ? bytes : numbers;
    }

    @Override
    public void writeNull() {
        if (!nullable && !levels.isInArray()) {
            throw new ValueException(
                    "NULL does not fit the destination's NOT NULL column", "Correct the row, or allow NULL there.");
        }
        levels.add(0);
    }

    @Override
    public void writeLong(long value) {
        levels.add(1);
        if (values == numbers) {
            numbers.add(value);
        } else {
            bytes.addDecimal(value >> 63, value);
        }
    }

    @Override
    public void writeFloat(float value) {
        writeLong(Float.floatToRawIntBits(value));
    }

    @Override
    public void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        if (values == numbers) {
            writeLong(value.longValueExact());
        } else {
            levels.add(1);
            bytes.addDecimal(value.shiftRight(Long.SIZE).longValueExact(), value.longValue());
        }
    }

    @Override
    public void writeBytes(byte[] source, int offset, int length) {
        if (length > MAX_VALUE_BYTES) {
            throw new ValueException(
                    "a value of " + length + " bytes is beyond the limit of 256 MiB",
                    "Copy a query that leaves the value out or divides it.");
        }
        levels.add(1);
        bytes.add(source, offset, length);
        pendingBytes.add(length);
    }

    @Override
    public void beginArray(int size) {
        levels.beginArray(size);
        pendingBytes.add((long) size * Long.BYTES);
    }

    /** Encodes the values taken since the last page, and returns their size before encoding. */
    long endPage(int rows, PageCompressor compressor) {
        Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
        statistics.incrementNumNulls(levels.count() - values.count());
        levels.writeTo(compressor);
        boolean indexed = false;
        if (values.count() > 0) {
            values.addBoundsTo(statistics);
            indexed = values.suitsDictionary() && dictionary.tryEncode(values, compressor);
            if (!indexed) {
                values.writePlain(compressor);
            }
        }
        if (statistics.getNanCount() > 0) {
            // The bounds leave NaN out, so readers that do not know of the NaN count would skip those rows.
            statistics = Statistics.getBuilderForReading(descriptor.getPrimitiveType())
                    .build();
        }
        Page page = new Page(
                levels.count(),
                rows,
                compressor.finish(),
                statistics,
                indexed ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
        pages.add(page);
        pageBytes += page.content().bytes().length;
        long rawBytes = values.plainBytes() + levels.count();
        levels.clear();
        values.clear();
        return rawBytes;
    }

    /** What the current row group holds in memory. */
    long heldBytes() {
        return pageBytes + dictionary.heldBytes();
    }

    void writeChunk(ParquetFileWriter file, PageCompressor compressor) throws IOException {
        file.startColumn(descriptor, pages.stream().mapToLong(Page::entries).sum(), CompressionCodecName.ZSTD);
        if (dictionary.usedEntries() > 0) {
            dictionary.writeEntries(compressor);
            PageCompressor.Compressed entries = compressor.finish();
            file.writeDictionaryPage(new DictionaryPage(
                    BytesInput.from(entries.bytes()), entries.rawSize(), dictionary.usedEntries(), Encoding.PLAIN));
        }
        for (Page page : pages) {
            file.writeDataPage(
                    page.entries(),
                    page.content().rawSize(),
                    BytesInput.from(page.content().bytes()),
                    page.statistics(),
                    page.rows(),
                    Encoding.RLE,
                    Encoding.RLE,
                    page.encoding());
        }
        file.endColumn();
        pages.clear();
        pageBytes = 0;
        dictionary = new ValueDictionary();
    }
}
