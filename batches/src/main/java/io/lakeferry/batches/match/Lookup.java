package io.lakeferry.batches.match;

import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.spill.HashIndex;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A number for each key among some rows, which other rows then find by their own key. */
final class Lookup implements AutoCloseable {
    interface Numbering {
        /** @param values of the row, in the wanted columns */
        long number(List<@Nullable Object> values);
    }

    interface Patch {
        /**
         * Writes one column of a step, or returns false to have it copied.
         *
         * @param numbers for each row, or {@link HashIndex#ABSENT}
         */
        boolean write(RowReader step, int column, long[] numbers, ColumnSink sink);
    }

    private final HashIndex index;

    Lookup(long maxKeys) {
        this.index = new HashIndex(maxKeys);
    }

    void put(Side keyed, List<Column> wanted, Numbering numbering) {
        keyed.read(wanted, RowReader.MAX_STEP_ROWS, (step, hashes) -> {
            List<List<@Nullable Object>> columns =
                    IntStream.range(0, wanted.size()).mapToObj(step::values).toList();
            for (int row = 0; row < step.count(); row++) {
                List<@Nullable Object> values = new ArrayList<>(columns.size());
                for (List<@Nullable Object> column : columns) {
                    values.add(column.get(row));
                }
                index.put(hashes.high[row], hashes.low[row], numbering.number(values));
            }
        });
    }

    /** Copies rows, with some of their values replaced. */
    RowSet patch(Side keyed, List<Column> columns, int stepRows, Scratch scratch, Patch patch) {
        return scratch.write(
                columns,
                writer -> keyed.read(columns, stepRows, (step, hashes) -> {
                    long[] numbers = new long[step.count()];
                    Arrays.setAll(numbers, row -> index.get(hashes.high[row], hashes.low[row]));
                    for (int column = 0; column < columns.size(); column++) {
                        if (!patch.write(step, column, numbers, writer.column(column))) {
                            step.copy(column, writer.column(column));
                        }
                    }
                    writer.endRows(step.count());
                }));
    }

    @Override
    public void close() {
        index.close();
    }
}
