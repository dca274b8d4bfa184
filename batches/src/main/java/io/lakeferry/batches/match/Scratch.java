package io.lakeferry.batches.match;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.type.Column;
import java.util.List;
import java.util.function.Consumer;

/** Where a commit keeps rows for a while. */
public interface Scratch {
    /** All columns that the table's rows have. */
    List<Column> tableColumns();

    /** Returns all that was written, in its order. */
    RowSet write(List<Column> columns, Consumer<BatchWriter> rows);
}
