package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.connector.jdbc.write.WriteDialect;
import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.TextEquality;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

final class SqlServerWriting implements WriteDialect {
    private static final SqlTraits TRAITS = new SqlTraits(
            SqlServerTypes.VENDOR,
            7,
            true,
            ColumnType.Decimal.MAX_PRECISION,
            Integer.MAX_VALUE,
            Set.of(SqlTraits.Holds.GUIDS, SqlTraits.Holds.NUL_IN_TEXT));

    private static final String BY_CODE = " COLLATE Latin1_General_100_BIN2";

    /** An index's key has at most 900 bytes. The server checks each row, so this is only about one column. */
    private static final int MAX_KEY_BYTES = 900;

    /** Padded columns must all fit a page of 8 KB. */
    private static final int MAX_PADDED = 100;

    private static final String FOREIGN_KEYS = """
            SELECT k.constraint_object_id, cs.name, c.name, cc.name, ps.name, p.name, pc.name
            FROM sys.foreign_key_columns k WITH (NOLOCK) JOIN sys.foreign_keys f WITH (NOLOCK) ON f.object_id = k.constraint_object_id AND f.is_disabled = 0
            JOIN sys.tables c WITH (NOLOCK) ON c.object_id = k.parent_object_id JOIN sys.schemas cs ON cs.schema_id = c.schema_id
            JOIN sys.tables p WITH (NOLOCK) ON p.object_id = k.referenced_object_id JOIN sys.schemas ps ON ps.schema_id = p.schema_id
            JOIN sys.columns cc WITH (NOLOCK) ON cc.object_id = c.object_id AND cc.column_id = k.parent_column_id
            JOIN sys.columns pc WITH (NOLOCK) ON pc.object_id = p.object_id AND pc.column_id = k.referenced_column_id
            ORDER BY k.constraint_object_id, k.constraint_column_id""";

    @Override
    public SqlTraits traits() {
        return TRAITS;
    }

    @Override
    public SqlText sql() {
        return TransactSql.SQL;
    }

    /** A commit that creates a table holds its row in the catalogue locked, and must not hold up all other tables. */
    @Override
    public String tablesQuery() {
        return """
                SELECT s.name, o.name, CASE WHEN o.type = 'U' THEN 1 ELSE 0 END, o.object_id
                FROM sys.objects o WITH (NOLOCK) JOIN sys.schemas s WITH (NOLOCK) ON s.schema_id = o.schema_id
                WHERE o.type IN ('U', 'V') AND lower(o.name) LIKE lower(?) ESCAPE '!'""";
    }

    @Override
    public String schemasQuery() {
        return "SELECT name FROM sys.schemas";
    }

    @Override
    public String defaultSchemaQuery() {
        return "SELECT SCHEMA_NAME()";
    }

    @Override
    public String readOnlyQuery() {
        return "SELECT count(*) FROM sys.databases WHERE name = DB_NAME() AND is_read_only = 1";
    }

    @Override
    public String foreignKeysQuery() {
        return FOREIGN_KEYS;
    }

    @Override
    public List<SourceColumn> describe(Connection connection, TableName table) throws SQLException {
        return SqlServerColumns.of(connection, new Relation.Table(table));
    }

    /** A key from another make of database is compared by its characters' codes, as it may tell letter cases apart. */
    @Override
    public String declaration(Column column, List<Column> all, List<Column> indexed) {
        SqlType type = column.sqlType();
        boolean text = column.type() == Scalar.STRING;
        boolean unlimited =
                type.size() == 0 || type.size() > (text ? SqlServerTypes.MAX_UNICODE_LENGTH : SqlServerTypes.MAX_BYTES);
        if (indexed.contains(column) && type.isVerbatim() && (type.spelling() == null ? unlimited : type.size() == 0)) {
            return text ? "nvarchar(" + MAX_KEY_BYTES / 2 + ")" + BY_CODE : "varbinary(" + MAX_KEY_BYTES + ")";
        }
        String collation = type.collation() != null
                ? " COLLATE " + type.collation()
                : text && type.isVerbatim() && indexed.contains(column) ? BY_CODE : "";
        if (type.spelling() != null) {
            return type.spelling().declaration() + collation;
        }
        return switch (type.kind()) {
            case VARYING, PADDED ->
                (text ? "n" : "")
                        + (type.kind() == SqlType.Kind.PADDED && !unlimited && type.size() <= MAX_PADDED ? "" : "var")
                        + (text ? "char" : "binary")
                        + SqlServerTypes.length(unlimited ? 0 : type.size())
                        + collation;
            case JSON, NUMBER, OTHER -> longText();
            case UUID -> "uniqueidentifier";
            case TIME -> "time(" + type.scale() + ")";
            case OFFSET_TIMESTAMP -> "datetimeoffset(" + type.scale() + ")";
            case TIMESTAMP, TICKS, MINUTES ->
                (column.type() == Scalar.TIMESTAMP ? "datetimeoffset(" : "datetime2(") + type.scale() + ")";
            case PLAIN, UNSIGNED -> plainDeclaration(column.type());
        };
    }

    static String plainDeclaration(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return decimal.typeName();
        }
        return switch ((Scalar) type) {
            case BOOLEAN -> "bit";
            case BYTE, SHORT -> "smallint";
            case INTEGER -> "int";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "float";
            case DATE -> "date";
            case STRING, BINARY, TIMESTAMP, TIMESTAMP_NTZ -> throw new IllegalArgumentException(type + " has a size");
        };
    }

    @Override
    public String stagingDeclaration(Column column, List<Column> all) {
        return BulkType.declaration(column);
    }

    /** Not those that {@link #staged} converts, nor money and the old large types, for which the driver has other forms. */
    @Override
    public boolean takesBulkRows(Column column) {
        SqlType type = column.sqlType();
        return isPlain(column.name())
                && switch (type.kind()) {
                    case PLAIN, UNSIGNED, VARYING, PADDED ->
                        !SqlServerTypes.declaration(type).matches("(small)?money|n?text|image");
                    case TIMESTAMP -> column.type() == Scalar.TIMESTAMP_NTZ;
                    case JSON, NUMBER, OTHER -> type.spelling() == null;
                    case UUID, TIME, TICKS, MINUTES, OFFSET_TIMESTAMP -> false;
                };
    }

    @Override
    public boolean canRenameTo(TableName table) {
        return table.parts().stream().allMatch(SqlServerWriting::isPlain);
    }

    /** Servers of this protocol differ in how a bulk copy and sp_rename read a name that needs quotes. */
    private static boolean isPlain(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\d_]*");
    }

    @Override
    public String rename(TableName from, TableName to) {
        return "EXEC sp_rename N" + SqlText.quote(String.join(".", from.parts())) + ", N" + SqlText.quote(to.name())
                + ", 'OBJECT'";
    }

    @Override
    public String longText() {
        return "nvarchar(max)";
    }

    @Override
    public String foldedDeclaration() {
        return "nvarchar(4000)" + BY_CODE;
    }

    /** What the statement does not repeat is reset: the column becomes nullable, in the database's collation. */
    @Override
    public void alter(Connection connection, TableName table, Column present, Column wanted) throws SQLException {
        String collation =
                wanted.sqlType().collation() == null && present.sqlType().collation() != null
                        ? " COLLATE " + present.sqlType().collation()
                        : "";
        Statements.execute(
                connection,
                "ALTER TABLE " + sql().table(table) + " ALTER COLUMN " + sql().identifier(present.name()) + " "
                        + declaration(wanted, List.of(), List.of()) + collation
                        + (wanted.nullable() ? "" : " NOT NULL"));
    }

    @Override
    public long bulkLoad(Connection connection, String table, BatchRows rows) throws SQLException {
        BulkRows.load(connection, table, rows);
        // The driver keeps the server's count to itself; the commit counts the rows.
        return rows.count();
    }

    /** Also waits for, and then holds off, readers that take locks: they would see some rows changed and others not. */
    @Override
    public void lock(Connection connection, String table) throws SQLException {
        Statements.exists(connection, "SELECT TOP 1 1 AS one FROM " + table + " WITH (TABLOCKX, HOLDLOCK)");
    }

    @Override
    public String staged(String expression, Column column) {
        SqlType type = column.sqlType();
        String declaration = SqlServerTypes.declaration(type);
        if (column.type().isTimestamp() || SqlServerTypes.isSpelled(column)) {
            return "CAST(" + expression + " AS " + declaration(column, List.of(), List.of()) + ")";
        }
        return switch (declaration) {
            case "geometry", "geography" ->
                declaration
                        + "::STGeomFromText(STUFF($s, 1, CHARINDEX(';', $s), ''), CAST(SUBSTRING($s, 6, CHARINDEX(';', $s) - 6) AS int))"
                                .replace("$s", expression);
            // Style 1 keeps the spaces between elements.
            case "xml" -> "CONVERT(xml, " + expression + ", 1)";
            case "hierarchyid", "json" -> "CAST(" + expression + " AS " + declaration + ")";
            case SqlServerTypes.VARIANT ->
                throw ErrorCode.TABLE_UNSUPPORTED.exception(
                        "the destination's column " + column.name()
                                + " is a sql_variant, whose values would all become text",
                        "Make it nvarchar(max), or leave it out under 'columns'.");
            default -> SqlServerTypes.asColumnsText(expression, type);
        };
    }

    /** An equals sign would pass over trailing spaces, trailing zero bytes and offsets. */
    @Override
    public String exact(String expression, Column column) {
        SqlType type = column.sqlType();
        if (column.type() == Scalar.BINARY) {
            return "HASHBYTES('SHA2_256', CAST(" + expression + " AS varbinary(max)))";
        }
        if (column.type() != Scalar.STRING
                || type.kind() == SqlType.Kind.UUID
                || type.kind() == SqlType.Kind.TIME
                || type.kind() == SqlType.Kind.TIMESTAMP) {
            return expression;
        }
        boolean brief = type.kind() == SqlType.Kind.OFFSET_TIMESTAMP
                || (type.size() > 0 && type.size() < SqlServerTypes.MAX_UNICODE_LENGTH / 2);
        String text = "CAST(" + SqlServerTypes.selected(expression, type) + " AS nvarchar"
                + SqlServerTypes.length(brief ? SqlServerTypes.MAX_UNICODE_LENGTH : 0) + ")";
        return "((" + (type.kind() == SqlType.Kind.PADDED ? "RTRIM(" + text + ")" : text) + " + N'|')" + BY_CODE + ")";
    }

    @Override
    public String ordered(String expression, boolean numeric) {
        return numeric
                ? "CAST(" + expression + " AS decimal(38,10))"
                : "(CAST(" + expression + " AS nvarchar(4000))" + BY_CODE + ")";
    }

    @Override
    public String folded(String expression, TextEquality equality) {
        String text = ordered(equality.padded() ? "RTRIM(" + expression + ")" : expression, false);
        String translated = equality.letters().isEmpty()
                ? text
                : "TRANSLATE(" + text + ", N" + SqlText.quote(equality.letters()) + ", N"
                        + SqlText.quote(equality.standIns()) + ")";
        return "((" + translated + " + N'|')" + BY_CODE + ")";
    }

    @Override
    public String count() {
        return "count_big(*)";
    }

    @Override
    public long insert(Connection connection, String table, String columns, String select, List<String> identities)
            throws SQLException {
        if (!identities.isEmpty()) {
            Statements.execute(connection, "SET IDENTITY_INSERT " + table + " ON");
        }
        long rows =
                Statements.update(connection, "INSERT INTO " + table + " WITH (TABLOCK) (" + columns + ") " + select);
        if (!identities.isEmpty()) {
            Statements.execute(connection, "SET IDENTITY_INSERT " + table + " OFF");
        }
        return rows;
    }

    @Override
    public String update(
            String table, String alias, @Nullable String joined, Map<String, String> values, String condition) {
        return "UPDATE " + alias + " SET " + WriteDialect.assignments("", values) + " FROM " + table + " " + alias
                + (joined == null ? "" : ", " + joined) + " WHERE " + condition;
    }
}
