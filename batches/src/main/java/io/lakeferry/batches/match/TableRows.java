package io.lakeferry.batches.match;

import io.lakeferry.batches.read.RowSet;
import java.util.List;

/** The rows that a table has. */
public interface TableRows {
    TableRows NONE = sought -> RowSet.NONE;

    /** At least those that have a sought value in each of the columns; with no columns, all. */
    RowSet candidates(List<Sought> sought);
}
