package io.lakeferry.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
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
    private record Attribute(boolean key, int dimensions) {}

    private static final String ATTRIBUTES = """
            SELECT a.attname, coalesce(a.attnum = ANY (k.conkey), false), a.attndims
            FROM pg_attribute a LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
            WHERE a.attrelid = ?::regclass AND a.attnum > 0 AND (a.attndims > 1 OR a.attnum = ANY (k.conkey))""";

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
                    Attribute attribute = attributes.getOrDefault(name, new Attribute(false, 0));
                    long oid = Integer.toUnsignedLong(
                            none.unwrap(PgResultSet.class).getColumnOID(position));
                    int modifier = types.isNumeric(oid)
                            ? PostgresTypes.numericModifier(
                                    metadata.getPrecision(position), metadata.getScale(position))
                            : -1;
                    ColumnFormat format =
                            attribute.dimensions() > 1 ? ColumnFormat.AS_TEXT : types.format(connection, oid, modifier);
                    formats.add(format);
                    columns.add(new SourceColumn(name, types.name(connection, oid), format.type(), attribute.key()));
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
                        attributes.put(rows.getString(1), new Attribute(rows.getBoolean(2), rows.getInt(3)));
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
