package io.lakeferry.core.source;

/** Takes rows column by column, with no object per row: one value for each column, then {@link #endRow}. */
public interface RowSink {
    ColumnSink column(int index);

    void endRow();

    /** Whether it also takes the values of several rows a column at a time. */
    default boolean takesColumns() {
        return false;
    }

    /** Ends one row, or several if it {@link #takesColumns}. */
    default void endRows(int count) {
        endRow();
    }
}
