package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.connector.jdbc.write.WriteDialect;
import io.lakeferry.core.Json;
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
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class MySqlWriting implements WriteDialect {
    private static final SqlTraits TRAITS = new SqlTraits(
            MySqlColumns.VENDOR,
            SqlType.MICROSECOND_DIGITS,
            false,
            65,
            Integer.MAX_VALUE,
            Set.of(SqlTraits.Holds.NUL_IN_TEXT));

    /** A row has at most 65,535 bytes and a key 3,072, at four for each character. */
    private static final int ROW_CHARACTERS = 15_000;

    private static final int KEY_CHARACTERS = 720;
    private static final int PREFIX_CHARACTERS = 160;

    /** A sort looks only at the start of a long value. */
    private static final int SORTED_CHARACTERS = 250;

    private static final int DUPLICATE_INDEX = 1061;

    private final MySqlDialect server;

    MySqlWriting(MySqlDialect server) {
        this.server = server;
    }

    @Override
    public SqlTraits traits() {
        return TRAITS;
    }

    @Override
    public SqlText sql() {
        return MySqlDialect.SQL;
    }

    /** Nothing that a login may see tells a table from an earlier one of its name. */
    @Override
    public String tablesQuery() {
        return """
                SELECT table_schema, table_name, engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'YES'), ''
                FROM information_schema.tables WHERE lower(table_name) LIKE lower(?) COLLATE utf8mb4_bin ESCAPE '!'""";
    }

    @Override
    public String schemasQuery() {
        return "SELECT schema_name FROM information_schema.schemata";
    }

    @Override
    public String defaultSchemaQuery() {
        return "SELECT database()";
    }

    @Override
    public String readOnlyQuery() {
        return "SELECT @@read_only";
    }

    @Override
    public String foreignKeysQuery() {
        return """
                SELECT constraint_name, table_schema, table_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
                FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL
                AND table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys') ORDER BY ordinal_position""";
    }

    @Override
    public List<SourceColumn> describe(Connection connection, TableName table) throws SQLException {
        return MySqlColumns.of(connection, new Relation.Table(table), false);
    }

    @Override
    public boolean hasTransactionalDdl() {
        return false;
    }

    @Override
    public String rename(TableName from, TableName to) {
        return "RENAME TABLE " + sql().table(from) + " TO " + sql().table(to);
    }

    /** A key from elsewhere is compared by its characters' codes, as its source may tell letter cases apart. */
    @Override
    public String declaration(Column column, List<Column> all, List<Column> indexed) {
        SqlType type = column.sqlType();
        boolean text = column.type() == Scalar.STRING;
        boolean isKey = indexed.contains(column);
        String collation = !text
                ? ""
                : type.collation() != null && server.hasCollation(type.collation())
                        ? " COLLATE " + type.collation()
                        : isKey ? " COLLATE " + byCode() : "";
        int keyCharacters = KEY_CHARACTERS
                / (int) Math.max(
                        1,
                        indexed.stream()
                                .filter(other -> other.sqlType().isVerbatim())
                                .count());
        if (isKey
                && type.isVerbatim()
                && (type.size() == 0 || (type.spelling() == null && type.size() > keyCharacters))) {
            return (text ? "varchar(" : "varbinary(") + keyCharacters + ")" + collation;
        }
        if (type.isOf(MySqlColumns.VENDOR)) {
            return requireNonNull(type.spelling()).declaration() + (type.isVerbatim() ? collation : "");
        }
        return switch (type.kind()) {
            case VARYING, PADDED, OTHER, JSON -> sized(column, all, isKey) + collation;
            case UUID -> "varchar(36)";
            case NUMBER -> "decimal(" + type.size() + "," + type.scale() + ")";
            case TIME -> "time(" + type.scale() + ")";
            // A timestamp ends in 2038.
            case TIMESTAMP, TICKS, MINUTES, OFFSET_TIMESTAMP -> "datetime(" + type.scale() + ")";
            case PLAIN, UNSIGNED -> plain(column.type());
        };
    }

    private static String sized(Column column, List<Column> all, boolean isKey) {
        int size = column.sqlType().isVerbatim() ? column.sqlType().size() : 0;
        // The longest columns move out of the row until the rest fit.
        long inRow = all.stream()
                .map(Column::sqlType)
                .filter(other -> other.isVerbatim() && other.size() <= size)
                .mapToLong(SqlType::size)
                .sum();
        boolean fits = size > 0 && (isKey || inRow <= ROW_CHARACTERS);
        return column.type() == Scalar.STRING
                ? (fits ? "varchar(" + size + ")" : "longtext")
                : fits ? "varbinary(" + size + ")" : "longblob";
    }

    private static String plain(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return decimal.typeName();
        }
        return switch ((Scalar) type) {
            case BOOLEAN -> "boolean";
            case BYTE -> "tinyint";
            case SHORT -> "smallint";
            case INTEGER -> "int";
            case LONG -> "bigint";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case DATE -> "date";
            case TIMESTAMP, TIMESTAMP_NTZ -> "datetime(6)";
            case STRING, BINARY -> throw new IllegalArgumentException(type + " has a size");
        };
    }

    /** In MySQL's spelling or in MariaDB's. Plain utf8mb4_bin passes over trailing spaces. */
    private String byCode() {
        return Stream.of("utf8mb4_0900_bin", "utf8mb4_nopad_bin")
                .filter(server::hasCollation)
                .findFirst()
                .orElse("utf8mb4_bin");
    }

    /** LOAD DATA would take the digits of a number for the bytes of a bit field, and has no form for a shape. */
    @Override
    public String stagingDeclaration(Column column, List<Column> all) {
        SqlType type = column.sqlType();
        if (column.type() == Scalar.STRING) {
            return declaration(column, all, List.of());
        }
        return column.type() == Scalar.BINARY
                ? sized(column, all, false)
                : type.spelling() != null && type.spelling().declaration().matches("(float|double)\\(.*")
                        ? type.spelling().declaration()
                        : plain(column.type());
    }

    @Override
    public boolean takesBulkRows(Column column) {
        return column.sqlType().kind() != SqlType.Kind.OTHER
                && !column.shownType().startsWith("bit");
    }

    @Override
    public String longText() {
        return "longtext";
    }

    @Override
    public String foldedDeclaration() {
        return "binary(32)";
    }

    @Override
    public String createTable(String table, String columns) {
        return "CREATE TABLE " + table + " (" + columns + ") ENGINE = InnoDB DEFAULT CHARSET = utf8mb4";
    }

    /** MODIFY takes the whole definition, so the rest of it is taken from the server's own. */
    @Override
    public void alter(Connection connection, TableName table, Column present, Column wanted) throws SQLException {
        String name = sql().identifier(present.name());
        String created = Statements.list(connection, "SHOW CREATE TABLE " + sql().table(table), row -> row.getString(2))
                .get(0);
        Matcher line = Pattern.compile("(?m)^\\s+"
                        + Pattern.quote(name + " "
                                + requireNonNull(present.sqlType().spelling()).declaration())
                        + "(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(?: (?:NOT )?NULL)?(.*?),?$")
                .matcher(created);
        if (!line.find()) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the destination's column " + present.name() + " cannot be altered",
                    "Change it there as the source's has changed.");
        }
        String declaration =
                declaration(wanted, List.of(), present.declared().keyPosition() > 0 ? List.of(wanted) : List.of());
        String collation = present.sqlType().collation();
        Statements.execute(
                connection,
                "ALTER TABLE " + sql().table(table) + " MODIFY " + name + " "
                        + (collation == null
                                        || !Objects.equals(
                                                present.sqlType().charset(),
                                                wanted.sqlType().charset())
                                ? declaration
                                : declaration.replaceFirst(" COLLATE \\w+$", "") + " COLLATE " + collation)
                        + (wanted.nullable() ? " NULL" : " NOT NULL") + line.group(1));
    }

    @Override
    public String indexed(String identifier, Column column) {
        SqlType type = column.sqlType();
        boolean text = column.type() == Scalar.STRING || column.type() == Scalar.BINARY;
        boolean longValues = type.isVerbatim()
                ? type.size() == 0 || type.size() > PREFIX_CHARACTERS
                : type.kind() == SqlType.Kind.OTHER;
        return text && longValues ? identifier + "(" + PREFIX_CHARACTERS + ")" : identifier;
    }

    @Override
    public long bulkLoad(Connection connection, String table, BatchRows rows) throws SQLException {
        return MySqlBulk.load(connection, table, rows);
    }

    @Override
    public void prepareForJoins(Connection connection, String table, List<String> columns) throws SQLException {
        try {
            Statements.execute(
                    connection,
                    "CREATE INDEX by_" + Json.digest(columns) + " ON " + table + " (" + String.join(", ", columns)
                            + ")");
        } catch (SQLException e) {
            if (e.getErrorCode() != DUPLICATE_INDEX) {
                throw e;
            }
        }
    }

    @Override
    public String exact(String expression, Column column) {
        SqlType type = column.sqlType();
        if (!type.isVerbatim() && type.kind() != SqlType.Kind.OTHER && type.kind() != SqlType.Kind.JSON) {
            return expression;
        }
        String bytes =
                "CAST(" + (column.type() == Scalar.STRING ? "CONVERT(" + expression + " USING utf8mb4)" : expression)
                        + " AS BINARY)";
        return type.size() > 0 && type.size() <= SORTED_CHARACTERS ? bytes : "sha2(" + bytes + ", 256)";
    }

    @Override
    public String ordered(String expression, boolean numeric) {
        return numeric
                ? "CAST(" + expression + " AS decimal(65,20))"
                : "CAST(CONVERT(" + expression + " USING utf8mb4) AS BINARY)";
    }

    /** There is no translate(): letter case goes by upper(), and accents by a collation's weights. */
    @Override
    public String folded(String expression, TextEquality equality) {
        UnaryOperator<String> folding = equality.folding();
        String text = "CONVERT(" + (equality.padded() ? "rtrim(" + expression + ")" : expression)
                + " USING utf8mb4) COLLATE utf8mb4_unicode_520_ci";
        String form = folding.apply("é").equals(folding.apply("e"))
                ? "weight_string(" + text + ")"
                : equality.letters().isEmpty() ? text : "upper(" + text + ")";
        return "unhex(sha2(" + form + ", 256))";
    }

    @Override
    public String sameOrNull(String left, String right) {
        return left + " <=> " + right;
    }

    @Override
    public boolean hashesAntiJoins() {
        return false;
    }

    @Override
    public long insert(Connection connection, String table, String columns, String select, List<String> identities)
            throws SQLException {
        return Statements.update(connection, "INSERT INTO " + table + " (" + columns + ") " + select);
    }

    @Override
    public String update(
            String table, String alias, @Nullable String joined, Map<String, String> values, String condition) {
        return "UPDATE " + table + " " + alias + (joined == null ? "" : ", " + joined) + " SET "
                + WriteDialect.assignments(alias + ".", values) + " WHERE " + condition;
    }
}
