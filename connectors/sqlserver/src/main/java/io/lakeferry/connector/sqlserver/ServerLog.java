package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.toMap;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.SqlLog;
import io.lakeferry.connector.jdbc.log.TableShape;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What SQL Server's two ways of following a table share. */
abstract class ServerLog implements SqlLog {
    final Database database;

    ServerLog(Database database) {
        this.database = database;
    }

    @Override
    public final List<SourceColumn> describe(Connection connection, Relation.Table table) throws SQLException {
        return SqlServerColumns.of(connection, table);
    }

    @Override
    public final TableShape.Facts facts(Connection connection, TableName table, @Nullable TableShape before)
            throws SQLException {
        String name = TransactSql.SQL.table(table);
        boolean filled = before != null && missesValuesOfNewColumns(connection, table);
        Map<String, TableShape.ColumnFacts> columns = new HashMap<>();
        Statements.list(
                connection,
                "SELECT name, column_id FROM sys.columns WHERE object_id = OBJECT_ID(?)",
                row -> columns.put(
                        Column.fold(row.getString(1)),
                        new TableShape.ColumnFacts(row.getString(2), "", List.of(), filled)),
                name);
        return new TableShape.Facts(
                Statements.text(connection, "SELECT OBJECT_ID(?)", name).orElseThrow(),
                describe(connection, new Relation.Table(table)).stream()
                        .collect(toMap(
                                SourceColumn::name,
                                column -> columns.getOrDefault(
                                        Column.fold(column.name()), TableShape.ColumnFacts.NONE))));
    }

    @Override
    public final List<Decoder> decoders(TableRead read, Cancellation cancellation) {
        return LogValues.decoders(read);
    }

    abstract boolean missesValuesOfNewColumns(Connection connection, TableName table) throws SQLException;

    static Instant now(Connection connection) throws SQLException {
        return Statements.list(
                        connection,
                        "SELECT SYSUTCDATETIME()",
                        row -> row.getObject(1, LocalDateTime.class)
                                .toInstant(ZoneOffset.UTC)
                                .truncatedTo(ChronoUnit.MICROS))
                .get(0);
    }

    static String user(Connection connection) throws SQLException {
        return TransactSql.SQL.identifier(
                Statements.text(connection, "SELECT USER_NAME()").orElseThrow());
    }
}
