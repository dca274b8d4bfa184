package io.lakeferry.connector.jdbc.write;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.ValueSink;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The first rows of a table, as a source reads them. */
final class FirstRows implements RowSink {
    private final List<SourceColumn> columns;
    private final int wanted;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private List<@Nullable Object> row = new ArrayList<>();

    private FirstRows(List<SourceColumn> columns, int wanted) {
        this.columns = columns;
        this.wanted = wanted;
    }

    static FirstRows of(Source source, TableName table, int wanted) {
        try (Source.Planned planned =
                source.plan(ReadRequest.everything(new Relation.Table(table)), 1, new Cancellation())) {
            FirstRows first = new FirstRows(planned.plan().read().columns(), wanted);
            try {
                planned.plan()
                        .splits()
                        .forEach(split -> source.read(planned.plan().read(), split, first, new Cancellation()));
            } catch (CancellationException ignored) {
                // There are more rows than were wanted.
            }
            return first;
        }
    }

    List<Column> columns() {
        return columns.stream()
                .map(column -> new Column(
                        column.name(), column.type(), !column.declared().notNull()))
                .toList();
    }

    List<List<@Nullable Object>> rows() {
        return rows;
    }

    @Override
    public ColumnSink column(int index) {
        return new ValueSink(columns.get(index).type(), value -> row.add(value));
    }

    @Override
    public void endRow() {
        if (rows.size() == wanted) {
            throw new CancellationException();
        }
        rows.add(row);
        row = new ArrayList<>();
    }
}
