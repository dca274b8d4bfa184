package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads through standard JDBC alone. Connections cannot share a snapshot there, so a table is one split. */
final class JdbcSource implements Source {
    private static final int FETCH_ROWS = 2000;
    private static final Set<String> TABLE_TYPES = Set.of("TABLE", "BASE TABLE", "VIEW", "MATERIALIZED VIEW");

    private final Database database;

    JdbcSource(Database database) {
        this.database = database;
    }

    @Override
    public Catalogue catalogue(Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            List<TableName> tables = new ArrayList<>();
            List<TableName> namedOnly = new ArrayList<>();
            try (ResultSet rows = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
                while (rows.next()) {
                    TableName table = new TableName(rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"));
                    boolean ordinary = TABLE_TYPES.contains(rows.getString("TABLE_TYPE"))
                            && !"information_schema".equalsIgnoreCase(table.schema());
                    (ordinary ? tables : namedOnly).add(table);
                }
            }
            return new Catalogue(
                    tables, namedOnly, Stream.ofNullable(connection.getSchema()).toList());
        });
    }

    @Override
    public Planned plan(ReadRequest request, int readers, Cancellation cancellation) {
        ReadPlan plan = database.inTransaction(
                cancellation,
                connection -> new ReadDraft(
                                database,
                                new SourceRows(connection, sql(connection), request),
                                request,
                                describe(connection, request.relation()))
                        .toPlan(List.of("all"), null, null));
        return new Planned(plan, () -> {});
    }

    private static List<SourceColumn> describe(Connection connection, Relation relation) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement(sql(connection).select(relation))) {
            ResultSetMetaData metadata = statement.getMetaData();
            if (metadata == null) {
                throw ErrorCode.SOURCE_REFUSED.exception("the statement gives no rows", "Use a SELECT.");
            }
            return columns(metadata, primaryKey(connection, relation));
        }
    }

    @Override
    public long read(TableRead read, String split, RowSink sink, Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            SqlText sql = sql(connection);
            // Not every statement that gives rows may stand in brackets.
            boolean asItIs = read.condition() == null && read.columns().equals(describe(connection, read.relation()));
            String list = read.columns().stream()
                    .map(column -> sql.identifier(column.name()))
                    .collect(joining(", "));
            Set<String> key = primaryKey(connection, read.relation());
            try (PreparedStatement statement = connection.prepareStatement(
                    asItIs ? sql.select(read.relation()) : sql.select(list, read.relation(), read.condition()))) {
                statement.setFetchSize(FETCH_ROWS);
                try (ResultSet rows = statement.executeQuery()) {
                    List<SourceColumn> current = columns(rows.getMetaData(), key);
                    read.requireUnchanged(current.equals(read.columns()) ? current : List.of());
                    return copy(rows, read.columns(), sink, cancellation);
                }
            }
        });
    }

    private static long copy(ResultSet rows, List<SourceColumn> columns, RowSink sink, Cancellation cancellation)
            throws SQLException {
        JdbcTypes.Reader[] readers =
                columns.stream().map(column -> JdbcTypes.reader(column.type())).toArray(JdbcTypes.Reader[]::new);
        long count = 0;
        while (rows.next()) {
            cancellation.throwIfCancelled();
            count++;
            for (int column = 0; column < readers.length; column++) {
                try {
                    readers[column].copy(rows, column + 1, sink.column(column));
                } catch (ValueException e) {
                    throw e.in(columns, column, count, index -> text(rows, index + 1));
                }
            }
            sink.endRow();
        }
        return count;
    }

    private static String text(ResultSet rows, int position) {
        try {
            return requireNonNullElse(rows.getString(position), "NULL");
        } catch (SQLException e) {
            return "?";
        }
    }

    private static SqlText sql(Connection connection) throws SQLException {
        return new SqlText(connection.getMetaData().getIdentifierQuoteString());
    }

    private static Set<String> primaryKey(Connection connection, Relation relation) throws SQLException {
        Set<String> key = new HashSet<>();
        if (relation instanceof Relation.Table table) {
            try (ResultSet rows = connection
                    .getMetaData()
                    .getPrimaryKeys(
                            connection.getCatalog(),
                            table.name().schema(),
                            table.name().name())) {
                while (rows.next()) {
                    key.add(rows.getString("COLUMN_NAME"));
                }
            }
        }
        return key;
    }

    private static List<SourceColumn> columns(ResultSetMetaData metadata, Set<String> key) throws SQLException {
        List<SourceColumn> columns = new ArrayList<>();
        for (int position = 1; position <= metadata.getColumnCount(); position++) {
            String name = metadata.getColumnLabel(position);
            columns.add(new SourceColumn(
                    name, metadata.getColumnTypeName(position), JdbcTypes.of(metadata, position), key.contains(name)));
        }
        return columns;
    }

    @Override
    public void close() {
        database.close();
    }
}
