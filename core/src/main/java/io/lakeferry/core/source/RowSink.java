package io.lakeferry.core.source;

/** Takes rows column by column, with no object per row: one value for each column, then {@link #endRow}. */
public interface RowSink {
    ColumnSink column(int index);

    void endRow();
}
