package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.TextEquality;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A load's staging tables, as {@code s}, and the conditions by which their rows meet those of the table, as {@code t}. */
final class StagedRows {
    private final Session session;
    private final WriteDialect dialect;
    private final Load load;
    private final List<Column> foldedKey;
    private final Set<Column> withNulls = new HashSet<>();
    private List<String> tables;
    private long count;
    private boolean joinable;

    StagedRows(Session session, StagingTables staging, StagedLoad staged) {
        this.session = session;
        this.dialect = session.dialect();
        this.load = staged.load();
        this.foldedKey = load.settings().matchesRows() ? StagingTables.foldedKey(load) : List.of();
        this.tables = staged.splits().stream()
                .map(split -> session.name(staging.of(split.split(), split.attempt())))
                .toList();
        this.count = staged.rows();
    }

    List<String> tables() {
        return tables;
    }

    /** Less those that have been dropped. */
    long count() {
        return count;
    }

    /** May end the transaction, and so comes before any row is changed. */
    void prepareForJoins(List<Column> columns) throws SQLException {
        dialect.prepareForJoins(
                session.connection(),
                tables.get(0),
                columns.stream()
                        .map(column -> foldedKey.contains(column)
                                ? folded(column)
                                : dialect.indexed(
                                        StagingTables.column(load.columns().indexOf(column)), column))
                        .toList());
        if (load.settings().matchesRows()) {
            dialect.prepareForJoins(session.connection(), tables.get(0), List.of(StagingTables.ROW));
        }
    }

    /** Brings all rows into one table, and returns its name. */
    String table() throws SQLException {
        String first = tables.get(0);
        if (!joinable) {
            for (String other : tables.subList(1, tables.size())) {
                session.update("INSERT INTO " + first + " SELECT * FROM " + other);
            }
            tables = List.of(first);
            joinable = true;
            // A missing row could pass for one that the table has, or that the source has deleted.
            StagedSplit.requireSameRows(count, session.count(first));
            for (Column column : foldedKey) {
                session.update(dialect.update(first, "s", null, Map.of(folded(column), foldedValue(column)), "1 = 1"));
            }
            dialect.analyze(session.connection(), first);
            for (String name : load.identity().version()) {
                if (load.column(name).nullable()
                        && session.exists(
                                "SELECT 1 AS one FROM " + first + " s WHERE " + raw(load.column(name)) + " IS NULL")) {
                    withNulls.add(load.column(name));
                }
            }
        }
        return first;
    }

    /** For a FROM clause that only reads. */
    String all() {
        return tables.size() == 1
                ? tables.get(0) + " s"
                : tables.stream().collect(joining(" UNION ALL SELECT * FROM ", "(SELECT * FROM ", ") s"));
    }

    /** Marks the rows whose numbers a statement selects, as {@code lakeferry_row}. */
    long mark(String numbers) throws SQLException {
        return markJoined("(" + numbers + ") chosen", "chosen." + StagingTables.ROW + " = s." + StagingTables.ROW);
    }

    long markJoined(String joined, String condition) throws SQLException {
        return session.update(dialect.update(table(), "s", joined, Map.of(StagingTables.MARK, "1"), condition));
    }

    void clearMarks() throws SQLException {
        session.update(dialect.update(table(), "s", null, Map.of(StagingTables.MARK, "NULL"), isMarked()));
    }

    /** Returns how many they were. */
    long dropMarked() throws SQLException {
        return drop(isMarked());
    }

    long drop(String condition) throws SQLException {
        long dropped = session.update(dialect.delete(table(), "s", null, condition));
        count -= dropped;
        return dropped;
    }

    static String isMarked() {
        return "(s." + StagingTables.MARK + " IS NOT NULL)";
    }

    String raw(Column column) {
        return "s." + name(column);
    }

    String name(Column column) {
        int index = load.columns().indexOf(column);
        return StagingTables.column(index >= 0 ? index : load.batchColumns().indexOf(column));
    }

    /** The table's row has just the key that other staged columns hold. */
    String hasKey(List<Column> staged) {
        List<Column> key = load.key();
        return IntStream.range(0, key.size())
                .mapToObj(index -> {
                    Column column = key.get(index);
                    String value = dialect.staged(raw(staged.get(index)), column);
                    return present(column) + " = " + value
                            + (column.sqlType().isVerbatim()
                                    ? " AND " + dialect.exact(present(column), column) + " = "
                                            + dialect.exact(value, column)
                                    : "");
                })
                .collect(joining(" AND "));
    }

    String value(Column column) {
        return dialect.staged(raw(column), column);
    }

    String present(Column column) {
        return "t." + session.name(column.name());
    }

    private String folded(Column column) {
        return StagingTables.foldedColumn(load.columns().indexOf(column));
    }

    private String foldedValue(Column column) {
        return asInSource(raw(column), column);
    }

    /** A number's text without the zeros that end its fraction. */
    private static String withoutLastZeros(String text) {
        String trimmed = "replace(rtrim(replace(" + text + ", '0', ' ')), ' ', '0')";
        return "CASE WHEN " + text + " LIKE '%.%' THEN replace(rtrim(replace(" + trimmed
                + ", '.', ' ')), ' ', '.') ELSE " + text + " END";
    }

    private boolean needsExactForm(Column column) {
        return column.sqlType().isVerbatim()
                && !requireNonNull(load.sql()).collatedAsSource().contains(column.name());
    }

    /** A form of a key's or watermark's value that is equal where the source holds it equal. */
    String asInSource(String value, Column column) {
        if (foldedKey.contains(column)) {
            TextEquality equality = requireNonNull(load.identity().equalities().get(column.name()));
            return dialect.folded(equality.numeric() ? withoutLastZeros(value) : value, equality);
        }
        return needsExactForm(column) ? dialect.exact(value, column) : value;
    }

    /** The two rows are one by the source's lights. Needs {@link #table}. */
    String same(List<Column> columns) {
        List<String> terms = new ArrayList<>();
        for (Column column : columns) {
            BinaryOperator<String> equal =
                    withNulls.contains(column) ? dialect::sameOrNull : (left, right) -> left + " = " + right;
            if (foldedKey.contains(column)) {
                terms.add(equal.apply(asInSource(present(column), column), "s." + folded(column)));
                continue;
            }
            // The plain comparison lets an index lead to the row.
            terms.add(equal.apply(present(column), value(column)));
            if (needsExactForm(column)) {
                terms.add(equal.apply(dialect.exact(present(column), column), dialect.exact(value(column), column)));
            }
        }
        return String.join(" AND ", terms);
    }

    /** The two rows are one by the destination's lights. */
    String equal(List<Column> columns) {
        return columns.stream()
                .map(column -> present(column) + " = " + value(column))
                .collect(joining(" AND "));
    }

    /** True if a value differs in any way, or if one of the other conditions does not hold. */
    String differs(List<Column> columns, List<String> conditions) {
        return Stream.concat(
                        columns.stream()
                                .map(column -> "(" + dialect.exact(present(column), column) + " = "
                                        + dialect.exact(value(column), column) + " OR (" + present(column)
                                        + " IS NULL AND " + raw(column) + " IS NULL))"),
                        conditions.stream())
                .collect(joining(" AND ", "CASE WHEN ", " THEN 1 ELSE 0 END = 0"));
    }
}
