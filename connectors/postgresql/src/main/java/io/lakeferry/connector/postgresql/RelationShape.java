package io.lakeferry.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.postgresql.jdbc.PgResultSet;

/** A relation's columns, and how each is selected and decoded. */
record RelationShape(Relation relation, List<SourceColumn> columns, List<ColumnFormat> formats) {
    private record Attribute(int keyPosition, int dimensions, boolean notNull, SqlColumn.Filling filling) {
        static final Attribute NONE = new Attribute(0, 0, false, SqlColumn.Filling.NONE);
    }

    /** Before version 12 there is no attgenerated. */
    private static final String ATTRIBUTES = """
            SELECT a.attname, coalesce(array_position(k.conkey, a.attnum), 0), a.attndims, a.attnotnull,
                CASE WHEN to_jsonb(a) ->> 'attgenerated' <> '' THEN 'COMPUTED'
                    WHEN a.attidentity <> '' OR pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%' THEN 'IDENTITY'
                    WHEN a.atthasdef THEN 'DEFAULT' ELSE 'NONE' END
            FROM pg_attribute a LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = ?::regclass AND a.attnum > 0""";

    /** The locks last until the transaction ends, so the shape cannot change before then. */
    static RelationShape lockAndDescribe(Connection connection, Relation relation, PostgresTypes types)
            throws SQLException {
        List<SourceColumn> columns = new ArrayList<>();
        List<ColumnFormat> formats = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet none = statement.executeQuery(
                    "SELECT * FROM (" + PostgresDialect.SQL.select(relation) + ") AS source LIMIT 0")) {
                Map<String, Attribute> attributes = attributes(connection, relation);
                ResultSetMetaData metadata = none.getMetaData();
                for (int position = 1; position <= metadata.getColumnCount(); position++) {
                    String name = metadata.getColumnLabel(position);
                    Attribute attribute = attributes.getOrDefault(name, Attribute.NONE);
                    long oid = Integer.toUnsignedLong(
                            none.unwrap(PgResultSet.class).getColumnOID(position));
                    int modifier = types.isNumeric(oid)
                            ? PostgresTypes.numericModifier(
                                    metadata.getPrecision(position), metadata.getScale(position))
                            : -1;
                    ColumnFormat format =
                            attribute.dimensions() > 1 ? ColumnFormat.AS_TEXT : types.format(connection, oid, modifier);
                    formats.add(format);
                    String typeName = types.name(connection, oid);
                    SqlType declared = PostgresDeclarations.read(typeName, oid, format.type(), metadata, position);
                    columns.add(SourceColumn.of(
                            name,
                            typeName,
                            format.type(),
                            new SqlColumn(
                                    declared, attribute.notNull(), attribute.keyPosition(), attribute.filling())));
                }
            }
        }
        return new RelationShape(relation, columns, formats);
    }

    private static Map<String, Attribute> attributes(Connection connection, Relation relation) throws SQLException {
        Map<String, Attribute> attributes = new HashMap<>();
        if (relation instanceof Relation.Table table) {
            try (PreparedStatement statement = connection.prepareStatement(ATTRIBUTES)) {
                statement.setString(1, PostgresDialect.SQL.table(table.name()));
                try (ResultSet rows = statement.executeQuery()) {
                    while (rows.next()) {
                        attributes.put(
                                rows.getString(1),
                                new Attribute(
                                        rows.getInt(2),
                                        rows.getInt(3),
                                        rows.getBoolean(4),
                                        SqlColumn.Filling.valueOf(rows.getString(5))));
                    }
                }
            }
        }
        return attributes;
    }

    RelationShape narrowedTo(TableRead read) {
        read.requireUnchanged(columns);
        return new RelationShape(
                relation,
                read.columns(),
                read.columns().stream()
                        .map(column -> formats.get(columns.indexOf(column)))
                        .toList());
    }

    /** @param only whether to leave out the table's children */
    String copyStatement(boolean only, String condition) {
        String list = IntStream.range(0, columns.size())
                .mapToObj(index -> formats.get(index)
                        .select(PostgresDialect.SQL.identifier(
                                columns.get(index).name())))
                .collect(joining(", "));
        return "COPY (SELECT " + list + " FROM " + (only ? "ONLY " : "") + PostgresDialect.SQL.from(relation)
                + " WHERE " + condition + ") TO STDOUT (FORMAT binary)";
    }
}
