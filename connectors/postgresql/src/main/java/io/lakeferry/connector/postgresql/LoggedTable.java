package io.lakeferry.connector.postgresql;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.connector.jdbc.log.TableShape;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the catalogue tells of how a table shows in the log. */
final class LoggedTable {

    private static final String PARTS = """
        SELECT n.nspname, c.relname, c.oid = whole.oid, c.relkind = 'r' AND c.relpersistence = 'p', c.relreplident = 'f',
               ARRAY(SELECT a.attname::text FROM pg_index i JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (i.indkey)
                     WHERE i.indrelid = c.oid AND i.indimmediate AND i.indisvalid
                       AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END),
               c.oid || '/' || c.relfilenode,
               c.oid,
               EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
               EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND NOT indimmediate)
        FROM pg_class whole
            CROSS JOIN LATERAL (SELECT whole.oid WHERE whole.relkind <> 'p' UNION SELECT relid::oid FROM pg_partition_tree(whole.oid) WHERE isleaf) AS part (oid)
            JOIN pg_class c ON c.oid = part.oid
        JOIN pg_namespace n ON n.oid = c.relnamespace WHERE whole.oid = ?::regclass""";
    private static final String COLUMNS = """
        SELECT a.attname, a.attnum, a.xmin, a.atthasmissing,
               ARRAY(SELECT e.enumlabel::text FROM pg_enum e WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype) ORDER BY e.oid)
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid WHERE a.attrelid = ?::regclass AND a.attnum > 0 AND NOT a.attisdropped""";

    /** The table itself, or one of its partitions. */
    private record Part(
            TableName name,
            boolean whole,
            boolean logged,
            boolean logsOldRows,
            List<String> identity,
            String storage,
            long oid,
            boolean hasChildren,
            boolean defersKey) {}

    private final Connection connection;
    private final String name;
    private final List<Part> parts;

    LoggedTable(Connection connection, TableName table) throws SQLException {
        this.connection = connection;
        this.name = PostgresDialect.SQL.table(table);
        this.parts = Statements.list(
                connection,
                PARTS,
                row -> new Part(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        texts(row, 6),
                        row.getString(7),
                        row.getLong(8),
                        row.getBoolean(9),
                        row.getBoolean(10)),
                name);
    }

    private static List<String> texts(ResultSet row, int position) throws SQLException {
        return List.of((String[]) row.getArray(position).getArray());
    }

    void check(Selection selection, Prerequisites missing) throws SQLException {
        List<String> key = selection.key().stream().map(SourceColumn::name).toList();
        String otherMode = "Use 'read: watermark' or 'read: full'.";
        missing.require(
                parts.stream().allMatch(Part::logged), "it is a view, or a foreign or unlogged table", otherMode);
        missing.require(parts.stream().noneMatch(Part::hasChildren), "other tables inherit from it", otherMode);
        missing.require(
                parts.stream().noneMatch(Part::defersKey),
                "its primary key is deferrable, so two rows may share it within a transaction",
                otherMode);
        String[] statements = parts.stream()
                .filter(part -> part.logged()
                        && !part.logsOldRows()
                        && (key.isEmpty() || !part.identity().containsAll(key)))
                .map(part -> "ALTER TABLE " + PostgresDialect.SQL.table(part.name()) + " REPLICA IDENTITY FULL;")
                .toArray(String[]::new);
        missing.requireSql(
                statements.length == 0,
                key.isEmpty()
                        ? "it has neither a key nor a full replica identity"
                        : "its replica identity does not hold the key",
                statements);
        missing.requireNone(
                selection,
                column -> column.declared().filling() == SqlColumn.Filling.COMPUTED,
                "the log leaves out generated columns");
        missing.require(
                Statements.number(
                                connection,
                                "SELECT count(*) - count(DISTINCT lower(attname)) FROM pg_attribute WHERE attrelid = ?::regclass",
                                name)
                        == 0,
                "two of its columns differ only in letter case",
                otherMode);
    }

    TableShape.Facts facts(String identity, @Nullable TableShape before) throws SQLException {
        Map<String, TableShape.ColumnFacts> columns = new HashMap<>();
        Statements.list(
                connection,
                COLUMNS,
                row -> columns.put(
                        row.getString(1),
                        new TableShape.ColumnFacts(
                                row.getString(2), row.getString(3), texts(row, 5), row.getBoolean(4))),
                name);
        return new TableShape.Facts(
                identity,
                String.join("", storage(Part::whole)),
                storage(part -> !part.whole()),
                before != null && hasAdoptedRows(before.parts()),
                columns);
    }

    /** Whether a new partition has rows that are no younger than its place in the table. */
    private boolean hasAdoptedRows(Set<String> known) throws SQLException {
        for (Part part : parts) {
            if (!part.whole()
                    && !known.contains(part.storage())
                    && Statements.exists(
                            connection,
                            "SELECT FROM " + name + " WHERE "
                                    + Statements.text(
                                                    connection,
                                                    "SELECT pg_get_partition_constraintdef(?::oid)",
                                                    part.oid())
                                            .orElse("true")
                                    + " AND tableoid = " + part.oid()
                                    + " AND age(xmin) >= (SELECT min(age(i.xmin)) FROM pg_inherits i, pg_partition_ancestors("
                                    + part.oid() + ") a WHERE i.inhrelid = a.relid)")) {
                return true;
            }
        }
        return false;
    }

    private Set<String> storage(Predicate<Part> wanted) {
        return parts.stream().filter(wanted).map(Part::storage).collect(toSet());
    }
}
