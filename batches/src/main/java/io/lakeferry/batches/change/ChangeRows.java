package io.lakeferry.batches.change;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.spill.HashIndex;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.ChangeColumns;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.plan.RowShaper;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.JavaValues;
import java.io.Reader;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a spool as the rows that its table's mode needs: see {@link ChangeColumns}. */
final class ChangeRows {
    private static final int READ_AHEAD_BYTES = 1 << 18;

    /** Gives one of Lakeferry's own columns its value for a step. */
    private interface Filler {
        @Nullable
        Object value(long step);
    }

    private final ChangeSpool spool;
    private final Images images;
    private final Load load;
    private final RowSink batch;
    private final ChangeSet changes;
    private final int[] partial;
    private final Steps steps;
    private final ChangeSpool.Reader commits;
    private final Map<Integer, Filler> fillers = new HashMap<>();
    private final RowShaper shaper;
    private final ColumnSink[] origin;

    ChangeRows(ChangeSpool spool, Images images, Load load, RowSink batch) {
        this.spool = spool;
        this.images = images;
        this.load = load;
        this.batch = batch;
        this.changes = requireNonNull(load.changes());
        ChangeColumns own = new ChangeColumns(load);
        this.partial = own.partial().stream().mapToInt(load.columns()::indexOf).toArray();
        this.steps = new Steps(spool, images, partial, load.settings().write() == WriteMode.HISTORY);
        this.commits = spool.new Reader(List.of(), 1 << 12);
        addFillers();
        this.shaper = new RowShaper(images.columns(), load, batch, fillers.keySet());
        int[] key = images.key();
        this.origin = IntStream.range(0, own.origin().size())
                .mapToObj(index -> RowShaper.into(
                        load,
                        load.columns().get(key[index]),
                        images.columns().get(key[index]),
                        batch.column(load.columns().size() + 1 + partial.length + index)))
                .toArray(ColumnSink[]::new);
    }

    private void addFillers() {
        load.deleteFlag().ifPresent(flag -> fill(flag.name(), step -> steps.is(step, Steps.GONE)));
        if (load.settings().write() == WriteMode.HISTORY) {
            fillTime(Load.VALID_FROM, Steps.Field.TIME);
            fillTime(Load.VALID_TO, Steps.Field.END);
            fill(Load.IS_CURRENT, step -> steps.get(step, Steps.Field.END) == Steps.NONE);
        } else if (load.settings().listsChanges()) {
            fill(Load.CHANGE_OPERATION, step -> kind(step).toString());
            fill(
                    Load.CHANGE_POSITION,
                    step -> LogPosition.ofChange(
                            commits.at(steps.get(step, Steps.Field.COMMIT))
                                    .commit()
                                    .at(),
                            (int) steps.get(step, Steps.Field.ORDINAL)));
            fillTime(Load.CHANGE_TIME, Steps.Field.TIME);
        }
    }

    private void fill(String name, Filler filler) {
        Column column = load.column(name);
        // A table that someone else made may keep a time as text.
        fillers.put(
                load.columns().indexOf(column),
                column.valueMeaning() != Scalar.STRING ? filler : step -> Objects.toString(filler.value(step), null));
    }

    private void fillTime(String name, Steps.Field field) {
        Column column = load.column(name);
        fill(
                name,
                step -> steps.get(step, field) == Steps.NONE
                        ? null
                        : column.fitted((Instant) Scalar.TIMESTAMP.decode(steps.get(step, field))));
    }

    /** Of a row that meets the table, the destination finds out whether it is an insert after all. */
    private Change.Kind kind(long step) {
        if (steps.is(step, Steps.TRUNCATES | Steps.REMOVES)) {
            return steps.is(step, Steps.TRUNCATES) ? Change.Kind.TRUNCATE : Change.Kind.DELETE;
        }
        return steps.is(step, changes.overlaps() ? Steps.MEETS_TABLE : Steps.UPDATES)
                ? Change.Kind.UPDATE
                : Change.Kind.INSERT;
    }

    /** Returns the number of rows. */
    long write(Cancellation cancellation) {
        try (steps) {
            ChangeSpool.Reader reader = spool
            .new Reader(images.columns().stream().map(SourceColumn::name).toList(), READ_AHEAD_BYTES);
            try (HashIndex latest = new HashIndex(spool.steps())) {
                steps.link(reader, latest, cancellation);
            }
            new Netting(steps, load.settings(), changes.overlaps()).decide();
            long rows = 0;
            for (long step = 0; step < steps.count(); step++) {
                cancellation.throwIfCancelled();
                if (steps.is(step, Steps.WRITTEN)) {
                    write(
                            step,
                            requireNonNull(reader.at(steps.get(step, Steps.Field.PLACE))
                                    .next()));
                    rows++;
                }
            }
            return rows;
        }
    }

    private void write(long step, Change change) {
        boolean puts = !steps.is(step, Steps.REMOVES | Steps.TRUNCATES);
        byte[][] row = puts ? steps.completed(step, requireNonNull(change.after())) : removed(change);
        for (int index = 0; index < row.length; index++) {
            images.write(
                    row,
                    index,
                    shaper.column(index),
                    puts && !load.columns().get(index).nullable());
        }
        fillers.forEach(
                (index, filler) -> JavaValues.writer(load.columns().get(index).valueMeaning(), filler.value(step))
                        .accept(shaper.column(index)));
        ChangeColumns.Role role = !steps.is(step, Steps.MEETS_TABLE)
                ? ChangeColumns.Role.LATER
                : puts ? ChangeColumns.Role.ROW : ChangeColumns.Role.DELETE;
        batch.column(load.columns().size()).writeLong(role.code());
        writeLacks(step, row, puts);
        shaper.endRow();
    }

    /** Only a list of changes shows the old values; elsewhere one that does not fit must not stop its own delete. */
    private byte[][] removed(Change change) {
        byte[][] before = change.before();
        if (before != null && load.settings().listsChanges()) {
            return before;
        }
        byte[][] row = new byte[images.columns().size()][];
        for (int index : before == null ? new int[0] : images.key()) {
            row[index] = requireNonNull(before)[index];
        }
        return row;
    }

    @SuppressWarnings("ArrayEquals")
    private void writeLacks(long step, byte[][] row, boolean puts) {
        boolean lacksAny = false;
        for (int index = 0; index < partial.length; index++) {
            ColumnSink sink = batch.column(load.columns().size() + 1 + index);
            if (puts && row[partial[index]] == Change.UNCHANGED) {
                sink.writeLong(1);
                lacksAny = true;
            } else {
                sink.writeNull();
            }
        }
        if (lacksAny && origin.length == 0) {
            throw ChangeColumns.lackingRow();
        }
        byte[][] key = lacksAny ? steps.origin(step) : new byte[row.length][];
        for (int index = 0; index < origin.length; index++) {
            images.write(key, images.key()[index], origin[index], false);
        }
    }
}
