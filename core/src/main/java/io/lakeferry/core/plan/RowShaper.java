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
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Gives the source's rows the shape of a load: casts their values, and adds the constants. */
public final class RowShaper implements RowSink {
    private final RowSink batch;
    private final ColumnSink[] sinks;
    private final Runnable[] constants;

    public RowShaper(List<SourceColumn> source, Load load, RowSink batch) {
        this.batch = batch;
        this.sinks = IntStream.range(0, source.size())
                .mapToObj(index -> into(
                        load,
                        index,
                        source.get(index).type(),
                        source.get(index).declared().type()))
                .toArray(ColumnSink[]::new);
        this.constants = IntStream.range(source.size(), load.columns().size())
                .mapToObj(index -> constant(load, index))
                .toArray(Runnable[]::new);
    }

    private ColumnSink into(Load load, int index, ColumnType from, SqlType origin) {
        Column column = load.columns().get(index);
        return load.sql() == null
                ? Casts.into(column, from, batch.column(index))
                : SqlValues.into(column, from, origin, load, batch.column(index));
    }

    private Runnable constant(Load load, int index) {
        Column column = load.columns().get(index);
        Consumer<ColumnSink> value = JavaValues.writer(column.type(), load.constant(column));
        ColumnSink sink = into(load, index, column.type(), SqlType.holding(column.type()));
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
}
