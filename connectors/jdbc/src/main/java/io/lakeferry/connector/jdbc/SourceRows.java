package io.lakeferry.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.SourceColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a table or query that pass the job's filter, for the small questions that planning asks of them. */
public final class SourceRows {
    private final Connection connection;
    private final SqlText sql;
    private final ReadRequest request;

    public SourceRows(Connection connection, SqlText sql, ReadRequest request) {
        this.connection = connection;
        this.sql = sql;
        this.request = request;
    }

    public Connection connection() {
        return connection;
    }

    public String column(SourceColumn column) {
        return "source." + sql.identifier(column.name());
    }

    public String columns(List<SourceColumn> columns) {
        return columns.stream().map(this::column).collect(joining(", "));
    }

    /** The filter together with more conditions; null if there is none at all. */
    public @Nullable String condition(@Nullable String... more) {
        String where = request.settings().where();
        // The line break ends a trailing comment.
        String all = Stream.concat(Stream.ofNullable(where == null ? null : "(" + where + "\n)"), Stream.of(more))
                .filter(Objects::nonNull)
                .collect(joining(" AND "));
        return all.isEmpty() ? null : all;
    }

    public String select(String list, @Nullable String... conditions) {
        return sql.select(list, request.relation(), condition(conditions));
    }

    public <T> T query(String select, Database.Reading<T> reading) throws SQLException {
        return Statements.query(connection, sql.prelude(request.relation()) + select, reading);
    }

    /** True of the rows that have the same values in some columns as a row that meets the condition. */
    String sharesValuesWith(List<SourceColumn> columns, String condition) {
        return "EXISTS (SELECT 1 FROM (" + select(columns(columns), condition) + ") others WHERE "
                + columns.stream()
                        .map(column -> "others." + sql.identifier(column.name()) + " = " + column(column))
                        .collect(joining(" AND "))
                + ")";
    }
}
