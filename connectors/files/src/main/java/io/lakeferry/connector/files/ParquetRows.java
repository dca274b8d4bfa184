package io.lakeferry.connector.files;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.ValueSink;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Copies rows of one Parquet file into a sink, a column at a time where the sink allows. */
final class ParquetRows {
    private final String path;
    private final View view;
    private final RowSink sink;
    private final List<ColumnSink> columns;

    /** @param inNanoseconds the folded names of the timestamps that the view reads as longs */
    ParquetRows(String path, View view, RowSink sink, Set<String> inNanoseconds) {
        this.path = path;
        this.view = view;
        this.sink = sink;
        this.columns = IntStream.range(0, view.columns().size())
                .mapToObj(index ->
                        inNanoseconds.contains(view.columns().get(index).foldedName())
                                ? fromNanoseconds(sink.column(index))
                                : sink.column(index))
                .toList();
    }

    private static ColumnSink fromNanoseconds(ColumnSink sink) {
        return new ValueSink(ColumnType.Scalar.LONG, value -> {
            if (value instanceof Long nanoseconds) {
                sink.writeExactTime(Instant.EPOCH.plusNanos(nanoseconds).atOffset(ZoneOffset.UTC));
            } else {
                sink.writeNull();
            }
        });
    }

    long copy(DataFile file, RoaringBitmap rows, Cancellation cancellation) throws IOException {
        return reading(path, () -> {
            RowReader.read(file, rows, view, sink.takesColumns() ? RowReader.MAX_STEP_ROWS : 1, step -> {
                cancellation.throwIfCancelled();
                for (int column = 0; column < columns.size(); column++) {
                    try {
                        step.copy(column, columns.get(column));
                    } catch (ValueException e) {
                        throw e.at(view.columns().get(column).name())
                                .at(path + ", row " + (failingRow(step, column) + 1))
                                .exception();
                    }
                }
                sink.endRows(step.count());
            });
            return rows.getLongCardinality();
        });
    }

    /** The sink is of no further use, and so can be tried again value by value. */
    private int failingRow(RowReader step, int column) {
        int[] one = new int[1];
        try {
            for (int row = 0; row < step.count(); row++) {
                one[0] = step.positions()[row];
                step.copy(column, one, 1, columns.get(column));
            }
        } catch (ValueException found) {
            // This is the row.
        }
        return one[0];
    }

    /** The reader's own remedy is for a destination's files. */
    static <T> T reading(String path, FolderSource.Action<T> action) throws IOException {
        try {
            return action.run();
        } catch (LakeferryException e) {
            if (e.problem().code() != ErrorCode.TABLE_UNSUPPORTED) {
                throw e;
            }
            throw ErrorCode.TABLE_UNSUPPORTED.exception(
                    e.problem().cause().replaceFirst("^the data file \\S+", Matcher.quoteReplacement(path)),
                    "Have the file written again, or leave it out.");
        }
    }
}
