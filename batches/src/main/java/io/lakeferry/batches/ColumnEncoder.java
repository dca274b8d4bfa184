package io.lakeferry.batches;

import io.lakeferry.core.source.ColumnSink;
import java.io.IOException;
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
 * Encodes one column a page at a time, in loops over arrays. parquet-java's own column writers do their bookkeeping
 * per value, which costs several times as much.
 */
final class ColumnEncoder {
    private record Page(
            int entries, int rows, PageCompressor.Compressed content, Statistics<?> statistics, Encoding encoding) {}

    private final ColumnDescriptor descriptor;
    private final Levels levels;
    private final Values values;
    private final List<Page> pages = new ArrayList<>();
    private ValueDictionary dictionary = new ValueDictionary();
    private long pageBytes;

    ColumnEncoder(ColumnDescriptor descriptor, boolean nullable, ByteCount pendingBytes) {
        PrimitiveType type = descriptor.getPrimitiveType();
        this.descriptor = descriptor;
        this.levels = new Levels(descriptor.getMaxRepetitionLevel() > 0, nullable);
        boolean isBytes = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
                || type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
        this.values =
                isBytes ? new ByteValues(type, levels, pendingBytes) : new NumberValues(type, levels, pendingBytes);
    }

    ColumnSink sink() {
        return values;
    }

    /** Encodes the values taken since the last page, and returns their size before encoding. */
    long endPage(int rows, PageCompressor compressor) {
        Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
        levels.catchUp(values.count());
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
