package io.lakeferry.batches.read;

import io.lakeferry.core.source.ColumnSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.jspecify.annotations.Nullable;

/** One decoded page of a column: its values, and where the nulls and the arrays are among them. */
final class Page {
    private static final int NULL = -1;

    private final StoredColumn column;
    private final PageValues values;
    private final int rows;
    /** All three are empty on a page that has one value for each row. */
    private int[] definitions = {};

    private int[] valueIndexes = {};
    private int[] rowStarts = {};

    Page(
            StoredColumn column,
            int entries,
            ByteBuffer repetitions,
            ByteBuffer definitionLevels,
            Encoding encoding,
            ByteBuffer content,
            @Nullable PageValues dictionary)
            throws IOException {
        this.column = column;
        int defined = column.descriptor().getMaxDefinitionLevel();
        int count = entries;
        if (column.elementLevel() > 0 || (defined > 0 && !HybridDecoding.isAll(definitionLevels, entries, defined))) {
            definitions = HybridDecoding.decode(definitionLevels, entries, BytesUtils.getWidthFromMaxInt(defined));
            valueIndexes = new int[entries];
            count = 0;
            for (int entry = 0; entry < entries; entry++) {
                valueIndexes[entry] = definitions[entry] == defined ? count++ : NULL;
            }
        }
        if (column.elementLevel() > 0) {
            int[] repeats = HybridDecoding.decode(repetitions, entries, 1);
            if (repeats[0] != 0) {
                throw new IllegalArgumentException("an array goes on from the page before");
            }
            rowStarts = IntStream.rangeClosed(0, entries)
                    .filter(entry -> entry == entries || repeats[entry] == 0)
                    .toArray();
        }
        this.rows = column.elementLevel() > 0 ? rowStarts.length - 1 : entries;
        this.values = PageValues.decode(column, encoding, content, count, dictionary);
    }

    int rows() {
        return rows;
    }

    int longestValue() {
        return values.longest();
    }

    /** Writes the rows at the first {@code count} positions, which ascend. The page starts at {@code firstRow}. */
    void write(int[] positions, int count, int firstRow, ColumnSink sink) {
        if (valueIndexes.length == 0) {
            values.writeAll(positions, count, firstRow, sink);
            return;
        }
        for (int i = 0; i < count; i++) {
            if (column.elementLevel() == 0) {
                writeEntry(positions[i] - firstRow, sink);
            } else {
                writeArray(positions[i] - firstRow, sink);
            }
        }
    }

    private void writeArray(int row, ColumnSink sink) {
        int start = rowStarts[row];
        if (definitions[start] < column.elementLevel() - 1) {
            sink.writeNull();
            return;
        }
        int end = definitions[start] < column.elementLevel() ? start : rowStarts[row + 1];
        sink.beginArray(end - start);
        for (int entry = start; entry < end; entry++) {
            writeEntry(entry, sink);
        }
    }

    private void writeEntry(int entry, ColumnSink sink) {
        if (valueIndexes[entry] == NULL) {
            sink.writeNull();
        } else {
            values.write(valueIndexes[entry], sink);
        }
    }
}
