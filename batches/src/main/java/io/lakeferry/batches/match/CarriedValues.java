package io.lakeferry.batches.match;

import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.View;
import io.lakeferry.batches.spill.HashIndex;
import io.lakeferry.batches.spill.Tape;
import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.JavaValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a batch of changes the large values that the log left out, from the table's rows. */
final class CarriedValues {
    /** A step's rows are written before the writer can end a page, and each may grow by a large value. */
    private static final int STEP_BYTES = 32 << 20;

    private final Load load;
    private final RowMatcher matcher;
    private final ChangeColumns own;
    private final List<Column> columns;
    private int largestRow = 1;

    CarriedValues(Load load, RowMatcher matcher) {
        this.load = load;
        this.matcher = matcher;
        this.own = new ChangeColumns(load);
        this.columns = load.batchColumns();
    }

    RowSet fill(RowSet batch, TableRows table, Scratch scratch) {
        RowSet lacking = own.partial().stream()
                .map(column -> batch.where(own.lacks(column), Objects::nonNull))
                .reduce(RowSet.NONE, RowSet::plus);
        if (lacking.isEmpty()) {
            return batch;
        }
        Side origins = new Side(lacking, View.of(own.origin()), Map.of());
        RowSet candidates = table.candidates(Sought.in(origins).stream()
                .map(sought -> sought.in(load.key().get(own.origin().indexOf(sought.column()))))
                .toList());
        RowSet holders = matcher.latest(HashJoin.any(origins, new Side(candidates, View.of(load.key()), Map.of()))
                .right());
        try (Lookup lookup = new Lookup(holders.size());
                Tape values = new Tape()) {
            lookup.put(new Side(holders, View.of(load.key()), Map.of()), own.partial(), row -> store(row, values));
            Tape.Reader reader = values.new Reader(1 << 12);
            return batch.minus(lacking)
                    .plus(lookup.patch(
                            origins,
                            columns,
                            Math.max(1, STEP_BYTES / largestRow),
                            scratch,
                            (step, column, places, sink) -> write(step, column, places, sink, reader)));
        }
    }

    private long store(List<@Nullable Object> row, Tape tape) {
        long place = tape.size();
        for (Object value : row) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
                output.writeObject(value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            tape.writeNumber(bytes.size());
            tape.write(bytes.toByteArray());
        }
        largestRow = (int) Math.max(largestRow, Math.min(STEP_BYTES, tape.size() - place));
        return place;
    }

    private boolean write(RowReader step, int column, long[] places, ColumnSink sink, Tape.Reader reader) {
        int partial = column < load.columns().size()
                ? own.partial().indexOf(load.columns().get(column))
                : -1;
        if (partial < 0) {
            return false;
        }
        List<@Nullable Object> given = step.values(column);
        List<@Nullable Object> lacks =
                step.values(columns.indexOf(own.lacks(own.partial().get(partial))));
        for (int row = 0; row < step.count(); row++) {
            JavaValues.writer(
                            columns.get(column).type(),
                            lacks.get(row) == null ? given.get(row) : stored(places[row], partial, reader))
                    .accept(sink);
        }
        return true;
    }

    private static @Nullable Object stored(long place, int partial, Tape.Reader reader) {
        if (place == HashIndex.ABSENT) {
            throw ChangeColumns.lackingRow();
        }
        reader.seek(place);
        for (int passed = 0; passed < partial; passed++) {
            long length = reader.readNumber();
            reader.seek(reader.position() + length);
        }
        try (ObjectInputStream input =
                new ObjectInputStream(new ByteArrayInputStream(reader.read((int) reader.readNumber())))) {
            return input.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
