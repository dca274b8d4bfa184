package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.jdbc.OwnTables;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The tables that hold a load's rows until its commit: one for each attempt at a split, beside the destination table.
 * A name tells the table, the token that the load started from, and the load's own.
 */
final class StagingTables {
    /** These three are there only where rows are matched. */
    static final String ROW = "lakeferry_row";

    static final String MARK = "lakeferry_mark";
    private static final String FOLDED = "lakeferry_folded";

    private static final String UNBORN = "_new";
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int TABLE_DIGEST_CHARACTERS = 12;

    private final Session session;
    private final TableName target;
    private final Load load;

    /** @param target with its schema as the database spells it */
    StagingTables(Session session, TableName target, Load load) {
        this.session = session;
        this.target = target;
        this.load = load;
    }

    static String column(int index) {
        return "c" + index;
    }

    static String foldedColumn(int index) {
        return FOLDED + index;
    }

    /** The key columns in which the source holds texts equal that the destination tells apart. */
    static List<Column> foldedKey(Load load) {
        return load.identity().key().stream()
                .filter(load.identity().equalities()::containsKey)
                .filter(name -> !requireNonNull(load.sql()).collatedAsSource().contains(name))
                .map(load::column)
                .filter(column -> column.sqlType().isVerbatim())
                .toList();
    }

    private static String tablePrefix(TableName target) {
        return OwnTables.STAGING_PREFIX + Progress.key(target).substring(0, TABLE_DIGEST_CHARACTERS) + "_";
    }

    private static String basePrefix(TableName target, long baseToken) {
        return tablePrefix(target) + Long.toString(baseToken, Character.MAX_RADIX) + "_";
    }

    private String loadPrefix() {
        return basePrefix(target, load.baseToken()) + Long.toString(load.token(), Character.MAX_RADIX) + "_";
    }

    TableName of(int split, int attempt) {
        return new TableName(target.schema(), loadPrefix() + split + "_" + attempt);
    }

    /** Where a new table is filled, if it cannot be created inside a transaction. */
    TableName newUnborn() {
        // Each attempt at the commit has its own, so that none can name a table that another is still filling.
        return new TableName(
                target.schema(),
                loadPrefix() + Integer.toString(RANDOM.nextInt(1 << 20), Character.MAX_RADIX) + UNBORN);
    }

    /**
     * The first attempt at each split of a new table writes straight into it, in one transaction, and the commit gives it
     * its name: no row is written twice.
     */
    boolean isDirect(int attempt) {
        return attempt == 1
                && load.baseVersion() == TableState.ABSENT
                && (!load.settings().write().isKeyed() || load.identity().unique())
                && session.dialect().canRenameTo(target)
                && load.columns().stream().allMatch(session.dialect()::takesBulkRows);
    }

    TableName shared() {
        return new TableName(target.schema(), loadPrefix() + "all");
    }

    void create(TableName table) throws SQLException {
        WriteDialect dialect = session.dialect();
        List<Column> columns = load.batchColumns();
        List<String> declarations = new ArrayList<>();
        columns.forEach(column -> declarations.add(
                column(declarations.size()) + " " + dialect.stagingDeclaration(column, columns) + " NULL"));
        if (load.settings().matchesRows()) {
            declarations.addAll(List.of(ROW + " bigint NULL", MARK + " smallint NULL"));
            foldedKey(load)
                    .forEach(column -> declarations.add(foldedColumn(
                                    load.columns().indexOf(column)) + " " + dialect.foldedDeclaration() + " NULL"));
        }
        session.execute(dialect.createStaging(session.name(table), String.join(", ", declarations)));
    }

    /** Whether another load, perhaps one that crashed, has staged rows for the table. */
    boolean hasRivals() throws SQLException {
        return all(session, target).stream().anyMatch(table -> !table.name().startsWith(loadPrefix()));
    }

    void dropOwn() throws SQLException {
        drop(
                session,
                all(session, target).stream()
                        .filter(table -> table.name().startsWith(loadPrefix()))
                        .toList());
    }

    /** Drops those of all loads that started from another token than the table has now: none of them can commit. */
    static void dropOvertaken(Session session, TableName target) throws SQLException {
        // Listed first, so that a load which starts from a still later token is not among them.
        List<TableName> tables = all(session, target);
        String current = basePrefix(
                target, Progress.read(session, target).map(Progress::token).orElse(0L));
        drop(
                session,
                tables.stream()
                        .filter(table -> !table.name().startsWith(current))
                        .toList());
    }

    static void dropUnborn(Session session, TableName target) throws SQLException {
        drop(
                session,
                all(session, target).stream()
                        .filter(table -> table.name().endsWith(UNBORN))
                        .toList());
    }

    private static List<TableName> all(Session session, TableName target) throws SQLException {
        return session.startingWith(tablePrefix(target)).stream()
                .map(WriteDialect.Entry::name)
                .filter(table -> Objects.equals(table.schema(), target.schema()))
                .toList();
    }

    static void drop(Session session, List<TableName> tables) throws SQLException {
        for (TableName table : tables) {
            session.execute("DROP TABLE IF EXISTS " + session.name(table));
            session.connection().commit();
        }
    }
}
