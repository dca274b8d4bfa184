package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.connector.jdbc.write.RowBytes;
import io.lakeferry.connector.jdbc.write.WriteDialect;
import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.TextEquality;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

final class PostgresWriting implements WriteDialect {
    private static final SqlTraits TRAITS = new SqlTraits(
            PostgresDeclarations.VENDOR,
            SqlType.MICROSECOND_DIGITS,
            false,
            1000,
            63,
            Set.of(
                    SqlTraits.Holds.ARRAYS,
                    SqlTraits.Holds.GUIDS,
                    SqlTraits.Holds.NUMBERS_OF_ANY_SCALE,
                    SqlTraits.Holds.NAN_AND_INFINITY,
                    SqlTraits.Holds.YEARS_OUTSIDE_1_TO_9999));

    /** The keys that a partition inherits are left out. */
    private static final String FOREIGN_KEYS = """
            SELECT k.oid, cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname
            FROM pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair (child, parent, place)
            JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_class p ON p.oid = k.confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
            JOIN pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = pair.child
            JOIN pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = pair.parent
            WHERE k.contype = 'f' AND NOT EXISTS (
                SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.confrelid = k.confrelid)
            ORDER BY k.oid, pair.place""";

    private static final int COPY_BUFFER_BYTES = 1 << 16;

    private final PostgresTypes types = new PostgresTypes();

    @Override
    public SqlTraits traits() {
        return TRAITS;
    }

    @Override
    public SqlText sql() {
        return PostgresDialect.SQL;
    }

    @Override
    public String tablesQuery() {
        return """
                SELECT n.nspname, c.relname, c.relkind IN ('r', 'p'), c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relname::text COLLATE "default" ILIKE ? ESCAPE '!'""";
    }

    @Override
    public String schemasQuery() {
        return "SELECT nspname FROM pg_namespace";
    }

    @Override
    public String defaultSchemaQuery() {
        return "SELECT current_schema()";
    }

    @Override
    public String readOnlyQuery() {
        return "SELECT current_setting('transaction_read_only')::boolean::integer";
    }

    @Override
    public String foreignKeysQuery() {
        return FOREIGN_KEYS;
    }

    @Override
    public List<SourceColumn> describe(Connection connection, TableName table) throws SQLException {
        return RelationShape.lockAndDescribe(connection, new Relation.Table(table), types)
                .columns();
    }

    @Override
    public String declaration(Column column, List<Column> all, List<Column> indexed) {
        return PostgresDeclarations.of(column);
    }

    @Override
    public String stagingDeclaration(Column column, List<Column> all) {
        // Lengths are then checked as the splits arrive, side by side, and not by the one commit.
        return takesBulkRows(column) ? PostgresDeclarations.of(column) : PostgresDeclarations.ofBatch(column.type());
    }

    @Override
    public boolean takesBulkRows(Column column) {
        return switch (column.sqlType().kind()) {
            case PLAIN, UNSIGNED, VARYING, PADDED, UUID, JSON, TIMESTAMP, TICKS, MINUTES, OFFSET_TIMESTAMP -> true;
            case NUMBER, TIME, OTHER -> false;
        };
    }

    @Override
    public String longText() {
        return "text";
    }

    /** A crash of the server empties such a table, which the commit's count then shows. */
    @Override
    public String createStaging(String table, String columns) {
        return "CREATE UNLOGGED TABLE " + table + " (" + columns + ") WITH (autovacuum_enabled = false)";
    }

    @Override
    public void alter(Connection connection, TableName table, Column present, Column wanted) throws SQLException {
        String alter = "ALTER TABLE " + sql().table(table) + " ALTER " + sql().identifier(present.name());
        if (!present.sqlType().equals(wanted.sqlType()) || !present.type().equals(wanted.type())) {
            Statements.execute(connection, alter + " TYPE " + PostgresDeclarations.of(wanted));
        }
        if (wanted.nullable() && !present.nullable()) {
            Statements.execute(connection, alter + " DROP NOT NULL");
        }
    }

    @Override
    public long bulkLoad(Connection connection, String table, BatchRows rows) throws SQLException {
        byte[] header = Arrays.copyOf(CopyDecoder.SIGNATURE, CopyDecoder.SIGNATURE.length + 2 * Integer.BYTES);
        byte[] fieldCount = ByteBuffer.allocate(Short.BYTES)
                .putShort((short) rows.columns().size())
                .array();
        try {
            return connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(
                            "COPY " + table + " (" + String.join(", ", rows.names()) + ") FROM STDIN (FORMAT binary)",
                            new RowBytes(
                                    rows,
                                    index -> new FieldEncoder(rows.columns().get(index)),
                                    header,
                                    fieldCount),
                            COPY_BUFFER_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void analyze(Connection connection, String table) throws SQLException {
        Statements.execute(connection, "ANALYZE " + table);
    }

    @Override
    public void lock(Connection connection, String table) throws SQLException {
        Statements.execute(connection, "LOCK TABLE " + table + " IN SHARE ROW EXCLUSIVE MODE");
    }

    @Override
    public String staged(String expression, Column column) {
        return takesBulkRows(column)
                ? expression
                : "CAST(" + expression + " AS " + PostgresDeclarations.forCast(column) + ")";
    }

    @Override
    public String exact(String expression, Column column) {
        boolean comparable = column.type() != Scalar.STRING
                && column.type() != Scalar.FLOAT
                && column.type() != Scalar.DOUBLE
                && column.sqlType().kind() != SqlType.Kind.OTHER;
        return comparable || column.sqlType().kind() == SqlType.Kind.UUID ? expression : ordered(expression, false);
    }

    @Override
    public String ordered(String expression, boolean numeric) {
        return numeric ? "(" + expression + ")::numeric" : "((" + expression + ")::text COLLATE \"C\")";
    }

    /** translate() searches all its letters for each character, so plain text takes a shorter way if it can. */
    @Override
    public String folded(String expression, TextEquality equality) {
        String text = ordered(equality.padded() ? "rtrim(" + expression + ", ' ')" : expression, false);
        String translated = "translate(" + text + ", " + SqlText.quote(equality.letters()) + ", "
                + SqlText.quote(equality.standIns()) + ")";
        return equality.foldsAsciiToUpperCase()
                ? "CASE WHEN octet_length(" + text + ") = length(" + text + ") THEN upper(" + text + ") ELSE "
                        + translated + " END"
                : translated;
    }

    /** IS NOT DISTINCT FROM would compare every row with every other. */
    @Override
    public String sameOrNull(String left, String right) {
        return "ARRAY[(" + left + ")::text] = ARRAY[(" + right + ")::text]";
    }

    @Override
    public String bool(boolean value) {
        return Boolean.toString(value);
    }

    /** A sequence is moved past the copied values, where the login may, so that the table's next own row finds a free one. */
    @Override
    public long insert(Connection connection, String table, String columns, String select, List<String> identities)
            throws SQLException {
        long rows = Statements.update(
                connection, "INSERT INTO " + table + " (" + columns + ") OVERRIDING SYSTEM VALUE " + select);
        for (String identity : rows == 0 ? List.<String>of() : identities) {
            Statements.execute(
                    connection,
                    "SELECT setval(name, highest) FROM pg_get_serial_sequence(" + SqlText.quote(table) + ", "
                            + SqlText.quote(identity) + ") AS name, (SELECT max("
                            + sql().identifier(identity) + ")::bigint AS highest FROM " + table
                            + ") AS copied, pg_sequence s WHERE s.seqrelid = name::regclass AND s.seqincrement > 0 "
                            + "AND CASE WHEN has_sequence_privilege(name, 'UPDATE') AND has_sequence_privilege(name, 'USAGE, SELECT') THEN highest BETWEEN coalesce(pg_sequence_last_value(name::regclass), s.seqstart) AND s.seqmax END");
        }
        return rows;
    }

    @Override
    public String update(
            String table, String alias, @Nullable String joined, Map<String, String> values, String condition) {
        return "UPDATE " + table + " " + alias + " SET " + WriteDialect.assignments("", values)
                + (joined == null ? "" : " FROM " + joined) + " WHERE " + condition;
    }

    @Override
    public String delete(String table, String alias, @Nullable String joined, String condition) {
        return "DELETE FROM " + table + " " + alias + (joined == null ? "" : " USING " + joined) + " WHERE "
                + condition;
    }
}
