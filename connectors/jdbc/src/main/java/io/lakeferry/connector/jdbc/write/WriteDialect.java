package io.lakeferry.connector.jdbc.write;

import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.TextEquality;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where writing to a vendor's database differs. Statements call the destination table {@code t}. */
public interface WriteDialect {
    /** @param identity changes when the table is dropped and made again; empty if nothing does */
    record Entry(TableName name, boolean isTable, String identity) {}

    SqlTraits traits();

    SqlText sql();

    /** Selects schema, name, whether it is a table with transactions, and identity, where the name is like the parameter in lower case. */
    String tablesQuery();

    /** Selects the names of all schemas. */
    String schemasQuery();

    String defaultSchemaQuery();

    /** Selects a number other than 0 if nothing can be written. */
    String readOnlyQuery();

    /**
     * Selects, for each column of each foreign key in order: the key's id, the child's schema, table and column, and the
     * parent's.
     */
    String foreignKeysQuery();

    List<SourceColumn> describe(Connection connection, TableName table) throws SQLException;

    /** Whether a rollback undoes CREATE and ALTER. Where it does not, they also end the transaction. */
    default boolean hasTransactionalDdl() {
        return true;
    }

    /** Whether {@link #rename} can give a table this name. */
    default boolean canRenameTo(TableName table) {
        return true;
    }

    /** Within a schema. */
    default String rename(TableName from, TableName to) {
        return "ALTER TABLE " + sql().table(from) + " RENAME TO " + sql().identifier(to.name());
    }

    /**
     * The column's type, as CREATE TABLE wants it.
     *
     * @param indexed the columns of the table that must fit an index
     */
    String declaration(Column column, List<Column> all, List<Column> indexed);

    /** The type in which the bulk path delivers the column. */
    String stagingDeclaration(Column column, List<Column> all);

    /** Whether the bulk path can also fill the column as the table declares it. */
    boolean takesBulkRows(Column column);

    /** For text of any length and letters. */
    String longText();

    /** The type of {@link #folded}. */
    default String foldedDeclaration() {
        return longText();
    }

    default String createStaging(String table, String columns) {
        return createTable(table, columns);
    }

    default String createTable(String table, String columns) {
        return "CREATE TABLE " + table + " (" + columns + ")";
    }

    /** Gives a column the type and nullability of {@code wanted}. */
    void alter(Connection connection, TableName table, Column present, Column wanted) throws SQLException;

    /** The column as an index lists it. */
    default String indexed(String identifier, Column column) {
        return identifier;
    }

    /** Sends all the rows by the vendor's bulk path, and returns how many the server took. */
    long bulkLoad(Connection connection, String table, BatchRows rows) throws SQLException;

    /** Readies a staging table for joins on some columns, as an index lists them. Runs before any row is changed. */
    default void prepareForJoins(Connection connection, String table, List<String> columns) throws SQLException {}

    /** Runs when a staging table has got its last row. */
    default void analyze(Connection connection, String table) throws SQLException {}

    /** Keeps other writers away until the transaction ends. */
    default void lock(Connection connection, String table) throws SQLException {}

    /** A staged value, as the table takes it. */
    default String staged(String expression, Column column) {
        return expression;
    }

    /** A form of the value that can be sorted, and that equals only that of the very same value. */
    String exact(String expression, Column column);

    /** Text in the order of its characters' codes or, if it is {@code numeric}, of its value. */
    String ordered(String expression, boolean numeric);

    /** A form of text that is equal wherever the source holds it equal. */
    String folded(String expression, TextEquality equality);

    /** Equal, or both NULL, in a form that the server can join on. */
    default String sameOrNull(String left, String right) {
        return "(" + left + " = " + right + " OR (" + left + " IS NULL AND " + right + " IS NULL))";
    }

    default String bool(boolean value) {
        return value ? "1" : "0";
    }

    default String count() {
        return "count(*)";
    }

    /** Whether NOT EXISTS is quick even where no index leads to the rows. */
    default boolean hashesAntiJoins() {
        return true;
    }

    /** @param identities those of the columns that the table would number itself */
    long insert(Connection connection, String table, String columns, String select, List<String> identities)
            throws SQLException;

    /**
     * @param joined a table with its alias, or null
     * @param values by the identifiers of their columns
     */
    String update(String table, String alias, @Nullable String joined, Map<String, String> values, String condition);

    /** @param joined a table with its alias, or null */
    default String delete(String table, String alias, @Nullable String joined, String condition) {
        return "DELETE " + alias + " FROM " + table + " " + alias + (joined == null ? "" : ", " + joined) + " WHERE "
                + condition;
    }

    static String assignments(String prefix, Map<String, String> values) {
        return values.entrySet().stream()
                .map(value -> prefix + value.getKey() + " = " + value.getValue())
                .collect(joining(", "));
    }
}
