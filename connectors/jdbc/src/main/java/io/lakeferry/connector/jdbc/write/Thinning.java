package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.value.TextEquality;
import io.lakeferry.core.value.ValueText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Drops the staged rows that are not to be written: earlier versions of others, and those that the table has. */
final class Thinning {
    private static final String NUMBER = "s." + StagingTables.ROW;

    private final Session session;
    private final Load load;
    private final StagedRows staged;
    private final String target;
    private final List<Column> key;
    private final @Nullable Column watermark;

    Thinning(Session session, Load load, StagedRows staged, String target) {
        this.session = session;
        this.load = load;
        this.staged = staged;
        this.target = target + " t";
        this.key = load.identity().key().stream().map(load::column).toList();
        this.watermark = load.identity().watermark() == null
                ? null
                : load.column(load.identity().watermark());
    }

    /**
     * Leaves the latest row of each key, and returns how many of the others are news to the table.
     *
     * @param open which rows of the table count; null if it has none
     */
    long dropSuperseded(@Nullable String open) throws SQLException {
        if (!session.exists(repeatedKeys("1 AS one"))) {
            return 0;
        }
        long known = 0;
        long dropped = 0;
        if (watermark != null) {
            String ranks = "SELECT " + NUMBER + ", rank() OVER (PARTITION BY " + keyForms() + " ORDER BY CASE WHEN "
                    + staged.raw(watermark) + " IS NULL THEN 1 ELSE 0 END, " + order(staged.value(watermark), watermark)
                    + " DESC) AS place FROM "
                    + staged.table() + " s";
            staged.mark("SELECT " + StagingTables.ROW + " FROM (" + ranks + ") ranks WHERE place > 1");
            if (open != null) {
                known = session.count(
                        "(SELECT DISTINCT " + NUMBER + " FROM " + staged.table() + " s, " + target + " WHERE "
                                + StagedRows.isMarked() + " AND " + staged.same(key) + " AND " + open + " AND ("
                                + staged.raw(watermark) + " IS NULL OR "
                                + order(staged.value(watermark), watermark) + " <= "
                                + order(staged.present(watermark), watermark) + ")) known");
            }
            dropped = staged.dropMarked();
        }
        refuseRepeatedKeys();
        return dropped - known;
    }

    /** The destination's collation must not decide which of two texts is the later. */
    private String order(String value, Column column) {
        return column.type() == Scalar.STRING && column.sqlType().isVerbatim()
                ? session.dialect()
                        .ordered(
                                value,
                                load.identity()
                                        .equalities()
                                        .getOrDefault(column.name(), TextEquality.EXACT)
                                        .numeric())
                : value;
    }

    private String keyForms() {
        return key.stream()
                .map(column -> staged.asInSource(staged.value(column), column))
                .collect(joining(", "));
    }

    private String repeatedKeys(String list) {
        return "SELECT " + list + " FROM " + staged.all() + " GROUP BY " + keyForms() + " HAVING "
                + session.dialect().count() + " > 1";
    }

    private void refuseRepeatedKeys() throws SQLException {
        staged.table();
        long row = Statements.number(
                session.connection(),
                "SELECT coalesce(min(n), -1) FROM (" + repeatedKeys("min(" + NUMBER + ") AS n") + ") repeated");
        if (row >= 0) {
            String values = Statements.query(
                    session.connection(),
                    "SELECT " + key.stream().map(staged::raw).collect(joining(", ")) + " FROM " + staged.all()
                            + " WHERE " + NUMBER + " = " + row,
                    found -> {
                        found.next();
                        StringJoiner shown = new StringJoiner(", ");
                        for (int index = 0; index < key.size(); index++) {
                            shown.add(key.get(index).name() + " = " + ValueText.shown(found.getString(index + 1)));
                        }
                        return shown.toString();
                    });
            throw load.identity().repeatedKey(values);
        }
    }

    /**
     * Rows without a watermark are in every read. Where a key may have several rows, such a one must not replace a later
     * one just because that has left the window.
     */
    void dropUndatedOlderVersions(String live) throws SQLException {
        if (watermark != null && !load.identity().unique() && !load.readsAll()) {
            staged.table();
            staged.markJoined(
                    target,
                    staged.same(key) + " AND " + live + " AND " + staged.raw(watermark) + " IS NULL AND "
                            + staged.present(watermark) + " IS NOT NULL");
            staged.dropMarked();
        }
    }

    /** For an append: each row of the table cancels one staged row. Identical ones go first, then those that are alike. */
    void dropKnownVersions() throws SQLException {
        List<Column> version =
                load.identity().version().stream().map(load::column).toList();
        staged.table();
        List<Column> compared = new ArrayList<>(load.copiedColumns());
        compared.removeIf(column -> column.declared().filling() == SqlColumn.Filling.COMPUTED);
        List<List<String>> groups = load.bookmark().columns();
        // Rows that were copied before the table had some of its columns are NULL there.
        for (int group = groups.size() - 1; group >= 0; group--) {
            markAsManyAsTheTableHas(compared, session.dialect()::exact);
            List<String> later = groups.get(group);
            compared.removeIf(column -> later.contains(column.foldedName()) && !version.contains(column));
        }
        if (!key.isEmpty()) {
            markAsManyAsTheTableHas(version, staged::asInSource);
        }
        staged.dropMarked();
    }

    /** Sorts both sides together, which needs no index and lets NULL equal NULL. */
    private void markAsManyAsTheTableHas(List<Column> columns, BiFunction<String, Column, String> form)
            throws SQLException {
        Column bound = requireNonNull(watermark);
        String partition = IntStream.range(0, columns.size())
                .mapToObj(index -> "v" + index)
                .collect(joining(", "));
        Function<Function<Column, String>, String> forms = side -> IntStream.range(0, columns.size())
                .mapToObj(index -> form.apply(side.apply(columns.get(index)), columns.get(index)) + " AS v" + index)
                .collect(joining(", "));
        String ofTable = " UNION ALL SELECT -1, 1, 0, " + forms.apply(staged::present) + " FROM " + target + " WHERE "
                + staged.present(bound);
        String both = "SELECT " + NUMBER + ", 0 AS side, coalesce(s." + StagingTables.MARK + ", 0) AS marked, "
                + forms.apply(staged::value)
                + " FROM " + staged.all()
                + ofTable + " IN (SELECT " + staged.value(bound) + " FROM " + staged.all() + ")"
                + (bound.nullable() ? ofTable + " IS NULL" : "");
        staged.mark("SELECT " + StagingTables.ROW + " FROM (SELECT " + StagingTables.ROW
                + ", side, row_number() OVER (PARTITION BY " + partition
                + " ORDER BY side, marked DESC, " + StagingTables.ROW + ") AS place, sum(side) OVER (PARTITION BY "
                + partition + ") AS known FROM ("
                + both + ") both_sides) counted WHERE side = 0 AND place <= known");
    }
}
