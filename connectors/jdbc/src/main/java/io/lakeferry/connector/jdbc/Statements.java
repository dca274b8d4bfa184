package io.lakeferry.connector.jdbc;

import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs whole statements. Names and values reach them as quoted text, or as parameters. */
public final class Statements {
    private Statements() {}

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Returns the number of rows. */
    public static long update(Connection connection, String sql, Object... parameters) throws SQLException {
        if (parameters.length > 0) {
            try (PreparedStatement statement = prepare(connection, sql, parameters)) {
                return statement.executeLargeUpdate();
            }
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.executeLargeUpdate(sql);
        }
    }

    public static <T> T query(Connection connection, String sql, Database.Reading<T> reading, Object... parameters)
            throws SQLException {
        if (parameters.length > 0) {
            try (PreparedStatement statement = prepare(connection, sql, parameters);
                    ResultSet rows = statement.executeQuery()) {
                return reading.read(rows);
            }
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet rows = statement.executeQuery(sql)) {
                return reading.read(rows);
            }
        }
    }

    public static <T> List<T> list(Connection connection, String sql, Database.Reading<T> row, Object... parameters)
            throws SQLException {
        return query(connection, sql, rows -> all(rows, row), parameters);
    }

    public static <T> List<T> all(ResultSet rows, Database.Reading<T> row) throws SQLException {
        List<T> found = new ArrayList<>();
        while (rows.next()) {
            found.add(row.read(rows));
        }
        return found;
    }

    /** @param sql selects schema, name, and whether the table is copied only when named */
    public static Catalogue catalogue(Connection connection, String sql, List<String> defaultSchemas)
            throws SQLException {
        List<TableName> tables = new ArrayList<>();
        List<TableName> namedOnly = new ArrayList<>();
        list(connection, sql, row -> {
            TableName table = new TableName(row.getString(1), row.getString(2));
            return (row.getBoolean(3) || OwnTables.includes(table) ? namedOnly : tables).add(table);
        });
        return new Catalogue(tables, namedOnly, defaultSchemas);
    }

    /** Empty if there is no row, or NULL. */
    public static Optional<String> text(Connection connection, String sql, Object... parameters) throws SQLException {
        return query(connection, sql, rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null), parameters);
    }

    public static long number(Connection connection, String sql, Object... parameters) throws SQLException {
        return query(connection, sql, rows -> rows.next() ? rows.getLong(1) : 0, parameters);
    }

    public static boolean exists(Connection connection, String select) throws SQLException {
        return number(connection, "SELECT CASE WHEN EXISTS (" + select + ") THEN 1 ELSE 0 END") == 1;
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < parameters.length; index++) {
            statement.setObject(index + 1, parameters[index]);
        }
        return statement;
    }
}
