package io.lakeferry.batches.match;

import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.ValueRange;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.ValueSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that some rows have in one column, as a bounded number of intervals, to be held against statistics. */
public final class Sought {
    private static final int MAX_INTERVALS = 1024;

    private record Interval(Object low, Object high) {}

    private Column column;
    private final long valuesPerInterval;
    private final List<Interval> intervals = new ArrayList<>();
    private boolean hasNull;
    private long values;
    private long lowNumber = Long.MAX_VALUE;
    private long highNumber = Long.MIN_VALUE;
    private @Nullable Interval open;

    private Sought(Column column, long rows) {
        this.column = column;
        this.valuesPerInterval = rows / MAX_INTERVALS + 1;
    }

    /** Leaves out the columns whose statistics cannot rule a value out. */
    static List<Sought> in(Side side) {
        List<Sought> all = side.view().columns().stream()
                .filter(column -> column.type().exactDigits().isPresent()
                        || column.type().isTime()
                        || column.type() == Scalar.STRING)
                .filter(column -> !side.equalities().containsKey(column.name()))
                .map(column -> new Sought(column, side.rows().size()))
                .toList();
        Parallel.forEach(all, sought -> sought.collect(side.rows()));
        return all;
    }

    private void collect(RowSet rows) {
        ColumnSink sink = new ValueSink(column.type(), this::add) {
            @Override
            public void writeLong(long value) {
                lowNumber = Math.min(lowNumber, value);
                highNumber = Math.max(highNumber, value);
                counted();
            }
        };
        rows.read(View.of(List.of(column)), step -> step.copy(0, sink));
        endInterval();
    }

    private void add(@Nullable Object value) {
        if (value == null) {
            hasNull = true;
        } else {
            include(value);
            counted();
        }
    }

    private void include(Object value) {
        if (open == null || JavaValues.compare(value, open.high()) > 0) {
            open = new Interval(open == null ? value : open.low(), value);
        } else if (JavaValues.compare(value, open.low()) < 0) {
            open = new Interval(value, open.high());
        }
    }

    private void counted() {
        if (++values == valuesPerInterval) {
            endInterval();
        }
    }

    private void endInterval() {
        if (lowNumber <= highNumber) {
            include(column.type().decode(lowNumber));
            include(column.type().decode(highNumber));
        }
        if (open != null) {
            intervals.add(open);
        }
        open = null;
        values = 0;
        lowNumber = Long.MAX_VALUE;
        highNumber = Long.MIN_VALUE;
    }

    /** The same values, to be sought in another column. */
    Sought in(Column other) {
        column = other;
        return this;
    }

    public Column column() {
        return column;
    }

    public boolean mayBeIn(ValueRange range) {
        return (hasNull && range.mayHaveNull())
                || (range.mayHaveValue()
                        && intervals.stream()
                                .anyMatch(
                                        interval -> !range.isBelow(interval.low()) && !range.isAbove(interval.high())));
    }
}
