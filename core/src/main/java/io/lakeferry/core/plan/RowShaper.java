package io.lakeferry.core.plan;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.Casts;
import io.lakeferry.core.value.JavaValues;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Gives the source's rows the shape of a load: casts their values, and adds the constants. */
public final class RowShaper implements RowSink {
    private final RowSink batch;
    private final ColumnSink[] sinks;
    private final Runnable[] constants;

    public RowShaper(List<SourceColumn> source, Load load, RowSink batch) {
        List<Column> columns = load.columns();
        this.batch = batch;
        this.sinks = IntStream.range(0, source.size())
                .mapToObj(index ->
                        Casts.into(columns.get(index), source.get(index).type(), batch.column(index)))
                .toArray(ColumnSink[]::new);
        this.constants = IntStream.range(source.size(), columns.size())
                .<Runnable>mapToObj(index -> {
                    Consumer<ColumnSink> value =
                            JavaValues.writer(columns.get(index).type(), load.constant(columns.get(index)));
                    ColumnSink sink =
                            Casts.into(columns.get(index), columns.get(index).type(), batch.column(index));
                    return () -> value.accept(sink);
                })
                .toArray(Runnable[]::new);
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
