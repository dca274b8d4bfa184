package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts a table into ranges of its key that hold about as many rows each. Only the source compares the key's values. */
final class KeyRanges {
    private static final long MIN_SPLIT_ROWS = 100_000;
    private static final long MAX_SPLIT_ROWS = 10_000_000;

    /** Numbers that fill their range this well cannot be badly skewed. */
    private static final int MAX_VALUES_PER_ROW = 2;

    private final SourceRows rows;
    private final Dialect dialect;
    private final List<SourceColumn> key;
    private final long estimate;
    private final boolean clustered;

    KeyRanges(SourceRows rows, Dialect dialect, List<SourceColumn> columns, RowAccess.Layout layout) {
        this.rows = rows;
        this.dialect = dialect;
        this.key = layout.key().stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .takeWhile(KeyRanges::hasExactLiterals)
                .toList();
        this.clustered = layout.clustered();
        this.estimate = requireNonNullElse(layout.estimatedRows(), 0L);
    }

    private static boolean hasExactLiterals(SourceColumn column) {
        return column.type() != Scalar.FLOAT
                && column.type() != Scalar.DOUBLE
                && column.declared().type().kind() != SqlType.Kind.OTHER;
    }

    /** Together they hold every row once. None, if the table is not to be cut. */
    List<String> conditions(int readers) throws SQLException {
        // A multiple of the readers, so that they finish together. Off the stored order, each split may scan the whole
        // table.
        long wanted = clustered ? (estimate / (MAX_SPLIT_ROWS * readers) + 1) * readers : readers;
        int count = (int) Math.min(Math.min(wanted, estimate / MIN_SPLIT_ROWS), ReadPlan.MAX_SPLITS);
        if (key.isEmpty() || count < 2) {
            return List.of();
        }
        List<List<String>> cuts = evenNumbers(count);
        if (cuts.isEmpty()) {
            cuts = walk(count);
        }
        List<String> conditions = new ArrayList<>();
        for (int index = 0; !cuts.isEmpty() && index <= cuts.size(); index++) {
            conditions.add(Stream.of(
                            index == 0 ? "" : compared(cuts.get(index - 1), ">", ">="),
                            index == cuts.size() ? "" : compared(cuts.get(index), "<", "<"))
                    .filter(part -> !part.isEmpty())
                    .collect(joining(" AND ")));
        }
        return conditions;
    }

    /** Spares the pass over the key that {@link #walk} takes. */
    private List<List<String>> evenNumbers(int count) throws SQLException {
        SourceColumn first = key.get(0);
        if (first.type() != Scalar.INTEGER && first.type() != Scalar.LONG) {
            return List.of();
        }
        long[] ends = rows.query(
                rows.select("min(" + rows.column(first) + "), max(" + rows.column(first) + ")"),
                row -> row.next() ? new long[] {row.getLong(1), row.getLong(2)} : new long[2]);
        double span = (double) ends[1] - (double) ends[0];
        if (span > (double) (MAX_VALUES_PER_ROW * estimate) || MAX_VALUES_PER_ROW * span < (double) estimate) {
            return List.of();
        }
        return IntStream.range(1, count)
                .mapToObj(cut -> List.of(Long.toString(ends[0] + (ends[1] - ends[0]) / count * cut)))
                .toList();
    }

    /** Each cut is sought strictly after the one before, so they ascend whatever is written meanwhile. */
    private List<List<String>> walk(int count) throws SQLException {
        List<List<String>> cuts = new ArrayList<>();
        while (cuts.size() < count - 1) {
            String after = cuts.isEmpty() ? null : compared(cuts.get(cuts.size() - 1), ">", ">");
            List<List<String>> next = rows.query(
                    rows.select(rows.columns(key), after) + " ORDER BY " + rows.columns(key)
                            + dialect.page(estimate / count, 1),
                    found -> Statements.all(found, this::values));
            if (next.isEmpty()) {
                break;
            }
            cuts.addAll(next);
        }
        return cuts;
    }

    private List<String> values(ResultSet row) throws SQLException {
        List<String> values = new ArrayList<>();
        for (SourceColumn column : key) {
            values.add(dialect.text(row, values.size() + 1, column));
        }
        return values;
    }

    /** Compares the key with a cut, column by column, in a form that lets the server seek. */
    private String compared(List<String> cut, String direction, String lastOperator) {
        int last = cut.size() - 1;
        String condition = term(cut, last, lastOperator);
        for (int index = last - 1; index >= 0; index--) {
            condition = term(cut, index, direction + "=") + " AND (" + term(cut, index, direction) + " OR " + condition
                    + ")";
        }
        return condition;
    }

    private String term(List<String> cut, int index, String operator) {
        return rows.column(key.get(index)) + " " + operator + " " + dialect.literal(key.get(index), cut.get(index));
    }
}
