package io.lakeferry.job.state;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Statements on one connection. Enums and addresses are stored as their text. */
final class Sql {
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    Sql(Connection connection) {
        this.connection = connection;
    }

    static <T> RowReader<T> document(Class<T> type) {
        return row -> Json.parse(row.getString(1), type);
    }

    int update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
                result.add(reader.read(rows));
            }
            return result;
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    <T> Optional<T> first(String sql, RowReader<T> reader, Object... parameters) {
        return list(sql, reader, parameters).stream().findFirst();
    }

    long number(String sql, Object... parameters) {
        return first(sql, row -> row.getLong(1), parameters).orElseThrow();
    }

    private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value instanceof Number) {
                statement.setObject(i + 1, value);
            } else {
                statement.setString(
                        i + 1,
                        value == null ? null : value instanceof Enum<?> constant ? constant.name() : value.toString());
            }
        }
        return statement;
    }

    /** Bad data, a broken constraint or bad SQL would fail again; everything else is worth waiting out. */
    static RuntimeException translate(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "").matches("(22|23|42|54).*")
                ? new IllegalStateException(failure)
                : new StateUnavailableException(failure);
    }
}
