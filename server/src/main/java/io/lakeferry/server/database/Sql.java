package io.lakeferry.server.database;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Statements on one connection. Enums and addresses are stored as their text. */
public final class Sql {
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private boolean changed;

    Sql(Connection connection) {
        this.connection = connection;
    }

    public static <T> RowReader<T> document(Class<T> type) {
        return row -> Json.parse(row.getString(1), type);
    }

    public static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public int update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            int count = statement.executeUpdate();
            changed |= count > 0;
            return count;
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /**
     * Updates a row or adds it. The caller holds a lock that keeps others from adding it meanwhile.
     *
     * @param parameters the values of the columns, and then those of the key
     */
    public void save(String table, List<String> columns, List<String> key, @Nullable Object... parameters) {
        if (update(
                        "UPDATE " + table + " SET " + String.join(" = ?, ", columns) + " = ? WHERE "
                                + String.join(" = ? AND ", key) + " = ?",
                        parameters)
                == 0) {
            update(
                    "INSERT INTO " + table + " (" + String.join(", ", columns) + ", " + String.join(", ", key)
                            + ") VALUES (?" + ", ?".repeat(parameters.length - 1) + ")",
                    parameters);
        }
    }

    public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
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

    public <T> Optional<T> first(String sql, RowReader<T> reader, Object... parameters) {
        return list(sql, reader, parameters).stream().findFirst();
    }

    public long number(String sql, Object... parameters) {
        return first(sql, row -> row.getLong(1), parameters).orElseThrow();
    }

    /** Says that a crash may undo the changes so far. */
    public void allowLoss() {
        changed = false;
    }

    boolean mustLast() {
        return changed;
    }

    private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value == null || value instanceof Number || value instanceof Boolean) {
                statement.setObject(i + 1, value);
            } else if (value instanceof Instant instant) {
                statement.setObject(
                        i + 1, instant.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
            } else {
                // PostgreSQL's text cannot hold the character zero.
                statement.setString(
                        i + 1,
                        value instanceof Enum<?> constant
                                ? constant.name()
                                : value.toString().replace('\0', '\uFFFD'));
            }
        }
        return statement;
    }

    /** Bad data, a broken constraint or bad SQL would fail again; everything else is worth waiting out. */
    static RuntimeException translate(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "").matches("(22|23|42|54).*")
                ? new IllegalStateException(failure)
                : new DatabaseUnavailableException(failure);
    }
}
