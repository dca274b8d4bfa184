package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection to a destination, and the questions that all steps ask of it. */
record Session(Database database, WriteDialect dialect, Connection connection) {
    String name(TableName table) {
        return dialect.sql().table(table);
    }

    String name(String column) {
        return dialect.sql().identifier(column);
    }

    void execute(String sql) throws SQLException {
        Statements.execute(connection, sql);
    }

    long update(String sql, Object... parameters) throws SQLException {
        return Statements.update(connection, sql, parameters);
    }

    boolean exists(String select) throws SQLException {
        return Statements.exists(connection, select);
    }

    /** @param from a FROM clause, with any conditions */
    long count(String from) throws SQLException {
        return Statements.number(connection, "SELECT " + dialect.count() + " FROM " + from);
    }

    /** The tables and views, of all schemas, whose names start so in any letter case. */
    List<WriteDialect.Entry> startingWith(String prefix) throws SQLException {
        return like(prefix, "%");
    }

    List<WriteDialect.Entry> named(String name) throws SQLException {
        return like(name, "");
    }

    private List<WriteDialect.Entry> like(String text, String wildcard) throws SQLException {
        return Statements.list(
                connection,
                dialect.tablesQuery(),
                row -> new WriteDialect.Entry(
                        new TableName(row.getString(1), row.getString(2)), row.getBoolean(3), row.getString(4)),
                text.replaceAll("[!%_\\[]", "!$0") + wildcard);
    }

    /** The table whose schema is spelled as the database does. The exact name wins over another letter case. */
    Optional<WriteDialect.Entry> find(TableName table) throws SQLException {
        List<WriteDialect.Entry> alike = named(table.name()).stream()
                .filter(entry -> Objects.equals(entry.name().schema(), table.schema()))
                .toList();
        Optional<WriteDialect.Entry> exact =
                alike.stream().filter(entry -> entry.name().equals(table)).findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw ErrorCode.INVALID_JOB.exception(
                    table + " could be any of "
                            + alike.stream().map(WriteDialect.Entry::name).toList(),
                    "Spell 'to' as the destination does.");
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    /** Empty if there is no such schema yet. */
    Optional<String> findSchema(@Nullable String schema) throws SQLException {
        if (schema == null) {
            return Optional.of(Statements.text(connection, dialect.defaultSchemaQuery())
                    .orElseThrow(() -> ErrorCode.INVALID_JOB.exception(
                            "the destination has no default schema or database",
                            "Write 'to' as SCHEMA.NAME, or name one in the url.")));
        }
        List<String> all = Statements.list(connection, dialect.schemasQuery(), row -> row.getString(1));
        return all.contains(schema)
                ? Optional.of(schema)
                : all.stream().filter(schema::equalsIgnoreCase).findFirst();
    }

    /** With its schema, spelled as the database does if it has one of that name. */
    TableName qualified(TableName table) throws SQLException {
        return new TableName(findSchema(table.schema()).orElse(table.schema()), table.name());
    }

    /** Creates something that a rival may be creating too, in a transaction of its own. */
    void ensure(Database.Work<Boolean> exists, Database.Work<?> create) throws SQLException {
        if (exists.run(connection)) {
            return;
        }
        try {
            create.run(connection);
            connection.commit();
        } catch (SQLException e) {
            connection.rollback();
            if (!exists.run(connection)) {
                throw e;
            }
        }
    }

    /** Returns the table as {@link #qualified} does. */
    TableName withSchemaCreated(TableName table) throws SQLException {
        ensure(
                unused -> findSchema(table.schema()).isPresent(),
                unused -> update("CREATE SCHEMA " + name(requireNonNull(table.schema()))));
        return qualified(table);
    }
}
