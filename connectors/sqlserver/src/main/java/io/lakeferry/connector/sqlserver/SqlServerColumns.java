package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.toMap;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.TableName;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a relation: the types from its result, and for a table or view the rest from the catalogue. */
final class SqlServerColumns {
    private record Facts(
            boolean notNull, int keyPosition, SqlColumn.Filling filling, SqlServerTypes.@Nullable Collation collation) {
        static final Facts NONE = new Facts(false, 0, SqlColumn.Filling.NONE, null);

        static Facts of(SqlColumn column) {
            String collation = column.type().collation();
            return new Facts(
                    column.notNull(),
                    column.keyPosition(),
                    column.filling(),
                    collation == null
                            ? null
                            : new SqlServerTypes.Collation(
                                    collation, column.type().charset()));
        }
    }

    private static final String FACTS = """
            SELECT c.name, c.is_nullable, c.is_identity, c.is_computed, c.generated_always_type, c.default_object_id, c.collation_name,
                CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int)
            FROM sys.columns c WHERE c.object_id = OBJECT_ID(?)""";

    private static final int UTF_8_CODE_PAGE = 65001;

    private SqlServerColumns() {}

    static List<SourceColumn> of(Connection connection, Relation relation) throws SQLException {

        Map<String, Facts> facts =
                relation instanceof Relation.Table table ? facts(connection, table.name()) : Map.of();
        if (relation instanceof Relation.Table table
                && facts.isEmpty()
                && Statements.text(connection, "SELECT OBJECT_ID(?)", TransactSql.SQL.table(table.name()))
                        .isEmpty()) {
            throw ErrorCode.TABLE_NOT_FOUND.exception(
                    "the source has no such table, or this user may not see it",
                    "Check the spelling, the schema, databaseName in the url, and the grants.");
        }
        return ofResult(connection, relation, facts);
    }

    /** Takes the catalogue's facts from the read: none of them changes how a value is decoded. */
    static List<SourceColumn> again(Connection connection, TableRead read) throws SQLException {
        return ofResult(
                connection,
                read.relation(),
                read.columns().stream().collect(toMap(SourceColumn::name, column -> Facts.of(column.declared()))));
    }

    private static List<SourceColumn> ofResult(Connection connection, Relation relation, Map<String, Facts> facts)
            throws SQLException {
        String none = TransactSql.SQL.prelude(relation) + TransactSql.SQL.select("TOP 0 *", relation, null);
        return Statements.query(connection, none, rows -> {
            ResultSetMetaData metadata = rows.getMetaData();
            List<SourceColumn> columns = new ArrayList<>();
            for (int position = 1; position <= metadata.getColumnCount(); position++) {
                String name = metadata.getColumnLabel(position);
                Facts known = facts.getOrDefault(name, facts.getOrDefault(Column.fold(name), Facts.NONE));
                String typeName = Column.fold(metadata.getColumnTypeName(position))
                        .replaceFirst("^timestamp$", SqlServerTypes.ROW_VERSION);
                SqlServerTypes.Mapped mapped = SqlServerTypes.of(
                        typeName, metadata.getPrecision(position), metadata.getScale(position), known.collation());
                SqlColumn.Filling filling =
                        typeName.equals(SqlServerTypes.ROW_VERSION) ? SqlColumn.Filling.COMPUTED : known.filling();
                columns.add(SourceColumn.of(
                        name,
                        typeName,
                        mapped.type(),
                        new SqlColumn(mapped.declared(), known.notNull(), known.keyPosition(), filling)));
            }
            return columns;
        });
    }

    private static Map<String, Facts> facts(Connection connection, TableName table) throws SQLException {
        List<String> key = Indexes.of(connection, table).primaryKey();
        Map<String, Facts> facts = new HashMap<>();
        Statements.list(
                connection,
                FACTS,
                row -> facts.put(
                        row.getString(1),
                        new Facts(
                                !row.getBoolean(2),
                                key.indexOf(row.getString(1)) + 1,
                                filling(row),
                                collation(row.getString(7), row.getInt(8)))),
                TransactSql.SQL.table(table));
        return facts;
    }

    private static SqlColumn.Filling filling(ResultSet row) throws SQLException {
        if (row.getBoolean(3)) {
            return SqlColumn.Filling.IDENTITY;
        }
        return row.getBoolean(4) || row.getInt(5) != 0
                ? SqlColumn.Filling.COMPUTED
                : row.getInt(6) != 0 ? SqlColumn.Filling.DEFAULT : SqlColumn.Filling.NONE;
    }

    private static SqlServerTypes.@Nullable Collation collation(@Nullable String name, int codePage) {
        if (name == null || !name.matches("\\w+")) {
            return null;
        }
        String charset = Stream.of("windows-" + codePage, "IBM" + codePage)
                .filter(Charset::isSupported)
                .findFirst()
                .orElse("US-ASCII");
        return new SqlServerTypes.Collation(name, codePage == UTF_8_CODE_PAGE ? null : charset);
    }
}
