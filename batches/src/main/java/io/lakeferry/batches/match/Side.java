package io.lakeferry.batches.match;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.TextEquality;
import io.lakeferry.core.value.ValueSink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows that are compared by their values in some columns.
 *
 * @param equalities for those of the columns whose text is compared as the source does
 */
record Side(RowSet rows, View view, Map<String, TextEquality> equalities) {
    /** Decides by its hash whether a row gets an entry. It is asked from several threads. */
    interface Filter {
        boolean passes(long low);
    }

    interface Test {
        boolean passes(long[] entries, int offset);
    }

    /** Orders the rows that share a hash. */
    interface Ranking {
        Column column();

        /** Compared as unsigned. */
        long rank(@Nullable Object value);
    }

    void hashInto(Entries entries, Filter filter, @Nullable Ranking ranking) {
        List<DataFile> files = List.copyOf(rows.files().keySet());
        View read = ranking == null
                ? view
                : new View(
                        Stream.concat(view.columns().stream(), Stream.of(ranking.column()))
                                .toList(),
                        view.fixed());
        Parallel.forEach(IntStream.range(0, files.size()).boxed().toList(), file -> {
            HashSink hashes = new HashSink();
            List<ColumnSink> sinks = view.columns().stream()
                    .map(column -> folding(column, hashes))
                    .toList();
            long[] passed = new long[RowReader.MAX_STEP_ROWS * entries.width()];
            RowReader.read(files.get(file), rows.in(files.get(file)), read, step -> {
                hash(step, 0, sinks, hashes);
                List<@Nullable Object> ranked = ranking == null ? List.of() : step.values(sinks.size());
                int length = 0;
                for (int row = 0; row < step.count(); row++) {
                    if (filter.passes(hashes.low[row])) {
                        passed[length + Entries.HIGH] = hashes.high[row];
                        passed[length + Entries.LOW] = hashes.low[row];
                        passed[length + Entries.PLACE] = (long) file << Integer.SIZE | step.positions()[row];
                        if (ranking != null) {
                            passed[length + Entries.RANK] = ranking.rank(ranked.get(row));
                        }
                        length += entries.width();
                    }
                }
                entries.addAll(passed, length);
            });
        });
    }

    /** Reads one file after another. The wanted columns come first in each step. */
    void read(List<Column> wanted, int stepRows, BiConsumer<RowReader, HashSink> visitor) {
        HashSink hashes = new HashSink();
        List<ColumnSink> sinks =
                view.columns().stream().map(column -> folding(column, hashes)).toList();
        View all =
                new View(Stream.concat(wanted.stream(), view.columns().stream()).toList(), view.fixed());
        rows.files()
                .forEach((file, positions) -> RowReader.read(file, positions, all, stepRows, step -> {
                    hash(step, wanted.size(), sinks, hashes);
                    visitor.accept(step, hashes);
                }));
    }

    private static void hash(RowReader step, int firstColumn, List<ColumnSink> sinks, HashSink hashes) {
        hashes.startStep(step.count());
        for (int column = 0; column < sinks.size(); column++) {
            hashes.startColumn();
            step.copy(firstColumn + column, sinks.get(column));
        }
    }

    private ColumnSink folding(Column column, ColumnSink hashes) {
        TextEquality equality = equalities.get(column.name());
        if (equality == null) {
            return hashes;
        }
        UnaryOperator<String> fold = equality.folding();
        return new ValueSink(
                column.type(),
                value -> JavaValues.writer(column.type(), value == null ? null : fold.apply((String) value))
                        .accept(hashes));
    }

    /** Collects rows of this side by the places in their entries, from several threads. */
    final class Marks {
        private final RoaringBitmap[] marked =
                Stream.generate(RoaringBitmap::new).limit(rows.files().size()).toArray(RoaringBitmap[]::new);

        /** Marks the entries of one part that pass a test. */
        void collect(Entries entries, int part, Test test) {
            long[] places = new long[RowReader.MAX_STEP_ROWS];
            int[] count = {0};
            entries.forEach(part, (block, offset) -> {
                if (test.passes(block, offset)) {
                    places[count[0]++] = block[offset + Entries.PLACE];
                    if (count[0] == places.length) {
                        addAll(places, count[0]);
                        count[0] = 0;
                    }
                }
            });
            addAll(places, count[0]);
        }

        private synchronized void addAll(long[] places, int count) {
            for (int i = 0; i < count; i++) {
                marked[(int) (places[i] >>> Integer.SIZE)].add((int) places[i]);
            }
        }

        synchronized RowSet toRows() {
            Map<DataFile, RoaringBitmap> files = new LinkedHashMap<>();
            for (DataFile file : rows.files().keySet()) {
                RoaringBitmap positions = marked[files.size()];
                positions.runOptimize();
                files.put(file, positions);
            }
            return new RowSet(files);
        }
    }
}
