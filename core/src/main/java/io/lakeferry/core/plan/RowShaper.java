package io.lakeferry.core.plan;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.Casts;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.SqlValues;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Gives the source's rows the shape of a load: casts their values, and adds the constants. */
public final class RowShaper implements RowSink {
    private final RowSink batch;
    private final ColumnSink[] sinks;
    private final Runnable[] constants;

    public RowShaper(List<SourceColumn> source, Load load, RowSink batch) {
        this(source, load, batch, Set.of());
    }

    /** @param varying those of the load's constant columns that the caller writes, by their index */
    public RowShaper(List<SourceColumn> source, Load load, RowSink batch, Set<Integer> varying) {
        this.batch = batch;
        this.sinks = IntStream.range(0, load.columns().size())
                .mapToObj(index -> {
                    Column column = load.columns().get(index);
                    return index < source.size()
                            ? into(load, column, source.get(index), batch.column(index))
                            : into(
                                    load,
                                    column,
                                    column.valueMeaning(),
                                    SqlType.holding(column.valueMeaning()),
                                    batch.column(index));
                })
                .toArray(ColumnSink[]::new);
        this.constants = IntStream.range(source.size(), load.columns().size())
                .filter(index -> !varying.contains(index))
                .mapToObj(index -> constant(load, index))
                .toArray(Runnable[]::new);
    }

    /** Takes values of the source's column, and writes them as the load's. */
    public static ColumnSink into(Load load, Column column, SourceColumn from, ColumnSink sink) {
        return into(load, column, from.type(), from.declared().type(), sink);
    }

    private static ColumnSink into(Load load, Column column, ColumnType from, SqlType origin, ColumnSink sink) {
        return load.sql() == null ? Casts.into(column, from, sink) : SqlValues.into(column, from, origin, load, sink);
    }

    private Runnable constant(Load load, int index) {
        Column column = load.columns().get(index);
        Consumer<ColumnSink> value = JavaValues.writer(column.type(), load.constant(column));
        ColumnSink sink = into(load, column, column.type(), SqlType.holding(column.type()), batch.column(index));
        return () -> {
            try {
                value.accept(sink);
            } catch (ValueException e) {
                throw e.at(column.name()).exception();
            }
        };
    }

    @Override
    public ColumnSink column(int index) {
        return sinks[index];
    }

    @Override
    public void endRow() {
        for (Runnable constant : constants) {
            constant.run();
        }
        batch.endRow();
    }

    @Override
    public boolean takesColumns() {
        return batch.takesColumns();
    }

    @Override
    public void endRows(int count) {
        for (Runnable constant : constants) {
            for (int row = 0; row < count; row++) {
                constant.run();
            }
        }
        batch.endRows(count);
    }
}
