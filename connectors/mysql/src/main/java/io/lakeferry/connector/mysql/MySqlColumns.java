package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a relation: a table or view from the catalogue, and a query from its result. */
final class MySqlColumns {
    static final String VENDOR = "mysql";

    /** A type that the two makes, or two versions, do not share. */
    private static final String PARTICULAR = "mysql, particular";

    private record Facts(
            String type, String declaration, @Nullable String collation, boolean notNull, SqlColumn.Filling filling) {}

    private static final String FACTS = """
            SELECT column_name, data_type, column_type, collation_name, is_nullable = 'NO', extra, coalesce(column_default, 'NULL') <> 'NULL'
            FROM information_schema.columns WHERE table_schema = coalesce(nullif(?, ''), database()) AND table_name = ?
            ORDER BY ordinal_position""";

    private static final String KEY = """
            SELECT column_name FROM information_schema.statistics
            WHERE table_schema = coalesce(nullif(?, ''), database()) AND table_name = ? AND index_name = 'PRIMARY' ORDER BY seq_in_index""";

    static final Map<String, String> CHARSETS = Map.of(
            "latin1",
            "windows-1252",
            "ascii",
            "US-ASCII",
            "latin2",
            "ISO-8859-2",
            "latin5",
            "ISO-8859-9",
            "cp1250",
            "windows-1250",
            "cp1251",
            "windows-1251");

    private MySqlColumns() {}

    static List<String> primaryKey(Connection connection, TableName table) throws SQLException {
        return Statements.list(
                connection, KEY, row -> row.getString(1), requireNonNullElse(table.schema(), ""), table.name());
    }

    /** @param zeroDateIsNull whether a date column may give NULL, whatever it declares */
    static List<SourceColumn> of(Connection connection, Relation relation, boolean zeroDateIsNull) throws SQLException {
        Map<String, Facts> facts =
                relation instanceof Relation.Table table ? facts(connection, table.name()) : Map.of();
        List<String> key = relation instanceof Relation.Table table ? primaryKey(connection, table.name()) : List.of();
        // A star leaves out invisible columns.
        String list = facts.isEmpty()
                ? "*"
                : facts.keySet().stream().map(MySqlDialect.SQL::identifier).collect(joining(", "));
        return Statements.query(connection, MySqlDialect.SQL.select(list, relation, null) + " LIMIT 0", rows -> {
            ResultSetMetaData metadata = rows.getMetaData();
            List<SourceColumn> columns = new ArrayList<>();
            for (int position = 1; position <= metadata.getColumnCount(); position++) {
                String label = metadata.getColumnLabel(position);
                Facts known = facts.get(label);
                String reported =
                        Column.fold(metadata.getColumnTypeName(position)).replace(" unsigned", "");
                String name = known == null || reported.matches("boolean|json") ? reported : known.type();
                ColumnType type = type(
                        name,
                        metadata.isSigned(position),
                        metadata.getPrecision(position),
                        metadata.getScale(position));
                SqlType declared = declared(
                        name,
                        type,
                        metadata.isSigned(position),
                        metadata.getPrecision(position),
                        metadata.getScale(position));
                columns.add(SourceColumn.of(
                        label,
                        name,
                        type,
                        known == null
                                ? SqlColumn.nullable(declared)
                                : new SqlColumn(
                                        spelled(declared, name, known),
                                        known.notNull() && !(zeroDateIsNull && type.isTime()),
                                        key.indexOf(label) + 1,
                                        known.filling())));
            }
            return columns;
        });
    }

    private static Map<String, Facts> facts(Connection connection, TableName table) throws SQLException {
        Map<String, Facts> facts = new LinkedHashMap<>();
        Statements.list(
                connection,
                FACTS,
                row -> facts.put(
                        row.getString(1),
                        new Facts(
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5),
                                filling(Column.fold(row.getString(6)), row.getBoolean(7)))),
                requireNonNullElse(table.schema(), ""),
                table.name());
        return facts;
    }

    private static SqlColumn.Filling filling(String extra, boolean hasDefault) {
        if (extra.contains("auto_increment")) {
            return SqlColumn.Filling.IDENTITY;
        }
        return extra.matches(".*(virtual|stored) generated.*")
                ? SqlColumn.Filling.COMPUTED
                : hasDefault ? SqlColumn.Filling.DEFAULT : SqlColumn.Filling.NONE;
    }

    private static ColumnType type(String name, boolean signed, int precision, int scale) {
        return switch (name) {
            case "boolean" -> Scalar.BOOLEAN;
            case "bit" ->
                precision == 1 ? Scalar.BOOLEAN : precision < Long.SIZE ? Scalar.LONG : new ColumnType.Decimal(20, 0);
            case "tinyint", "year" -> Scalar.SHORT;
            case "smallint" -> signed ? Scalar.SHORT : Scalar.INTEGER;
            case "mediumint" -> Scalar.INTEGER;
            case "int", "integer" -> signed ? Scalar.INTEGER : Scalar.LONG;
            case "bigint" -> signed ? Scalar.LONG : new ColumnType.Decimal(20, 0);
            case "decimal" -> ColumnType.Decimal.holding(precision, scale);
            case "float" -> Scalar.FLOAT;
            case "double" -> Scalar.DOUBLE;
            case "date" -> Scalar.DATE;
            case "datetime" -> Scalar.TIMESTAMP_NTZ;
            case "timestamp" -> Scalar.TIMESTAMP;
            default ->
                name.matches("(var)?binary|\\w*blob|geom\\w+|(multi)?(point|linestring|polygon)|vector")
                        ? Scalar.BINARY
                        : Scalar.STRING;
        };
    }

    private static SqlType declared(String name, ColumnType type, boolean signed, int precision, int scale) {
        int digits = Math.min(scale, SqlType.MICROSECOND_DIGITS);
        int bits =
                List.of("tinyint", "smallint", "mediumint", "int").indexOf(name.replace("integer", "int")) * Byte.SIZE
                        + Byte.SIZE;
        return switch (name) {
            case "tinyint", "smallint", "mediumint", "int", "integer", "bigint" ->
                signed ? SqlType.holding(type) : SqlType.of(SqlType.Kind.UNSIGNED, bits == 0 ? Long.SIZE : bits, 0);
            case "bit" -> SqlType.of(SqlType.Kind.UNSIGNED, precision, 0);
            case "decimal" ->
                type == Scalar.STRING ? SqlType.of(SqlType.Kind.NUMBER, precision, scale) : SqlType.holding(type);
            case "datetime", "timestamp" -> SqlType.of(SqlType.Kind.TIMESTAMP, 0, digits);
            case "time" -> SqlType.of(SqlType.Kind.TIME, 0, digits);
            // A char comes without its padding.
            case "char", "varchar", "varbinary" -> SqlType.of(SqlType.Kind.VARYING, precision, 0);
            case "binary" -> SqlType.of(SqlType.Kind.PADDED, precision, 0);
            case "json" -> SqlType.of(SqlType.Kind.JSON, 0, 0);
            case "uuid" -> SqlType.of(SqlType.Kind.UUID, 0, 0);
            default ->
                name.matches("\\w*(text|blob)") || (type != Scalar.STRING && type != Scalar.BINARY)
                        ? SqlType.holding(type)
                        : SqlType.of(SqlType.Kind.OTHER, 0, 0);
        };
    }

    private static SqlType spelled(SqlType declared, String name, Facts facts) {
        String collation = facts.collation();
        boolean shared = !name.matches("uuid|inet.|vector|enum|set")
                && facts.declaration().matches("[\\w ,()]+");
        return declared.spelled(new SqlType.Spelling(
                shared ? VENDOR : PARTICULAR,
                shared ? facts.declaration() : name,
                collation,
                collation == null ? null : CHARSETS.get(collation.replaceFirst("_.*", ""))));
    }
}
