package io.lakeferry.connector.mysql;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.write.BatchRows;
import io.lakeferry.connector.jdbc.write.RowBytes;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills a staging table by LOAD DATA or, on a server that has switched that off, by batches of inserts. */
final class MySqlBulk {
    private MySqlBulk() {}

    static long load(Connection connection, String table, BatchRows rows) throws SQLException {
        return Statements.number(connection, "SELECT @@local_infile") == 1
                ? stream(connection, table, rows)
                : insert(connection, table, rows);
    }

    private static long stream(Connection connection, String table, BatchRows rows) throws SQLException {
        List<Column> columns = rows.columns();
        List<String> fields = new ArrayList<>(rows.names());
        List<String> decoded = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).type() == Scalar.BINARY) {
                decoded.add(fields.get(index) + " = unhex(@field" + index + ")");
                fields.set(index, "@field" + index);
            }
        }
        try (Statement statement = connection.createStatement()) {
            statement
                    .unwrap(org.mariadb.jdbc.Statement.class)
                    .setLocalInfileInputStream(new RowBytes(
                            rows,
                            index -> new TextCells(columns.get(index).type(), index == columns.size() - 1),
                            new byte[0],
                            new byte[0]));
            long count = statement.executeLargeUpdate("LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table
                    + " CHARACTER SET utf8mb4 (" + String.join(", ", fields) + ")"
                    + (decoded.isEmpty() ? "" : " SET " + String.join(", ", decoded)));
            // LOCAL turns every error in a value into a warning.
            SQLWarning warning = statement.getWarnings();
            if (warning != null) {
                throw new SQLDataException(warning.getMessage(), "22000", warning.getErrorCode());
            }
            return count;
        }
    }

    private static long insert(Connection connection, String table, BatchRows rows) throws SQLException {
        int width = rows.columns().size();
        long count = 0;
        try (PreparedStatement statement =
                connection.prepareStatement("INSERT INTO " + table + " (" + String.join(", ", rows.names())
                        + ") VALUES (" + String.join(", ", Collections.nCopies(width, "?")) + ")")) {
            for (int step = rows.next(); step > 0; step = rows.next()) {
                List<List<@Nullable Object>> values =
                        IntStream.range(0, width).mapToObj(rows::values).toList();
                for (int row = 0; row < step; row++) {
                    for (int column = 0; column < width; column++) {
                        statement.setObject(
                                column + 1, parameter(values.get(column).get(row)));
                    }
                    statement.addBatch();
                }
                count += statement.executeLargeBatch().length;
            }
        }
        return count;
    }

    /** The driver would put a time into the JVM's zone. */
    private static @Nullable Object parameter(@Nullable Object value) {
        if (value instanceof Float number) {
            return number.doubleValue();
        }
        return value instanceof Instant || value instanceof LocalDate
                ? ValueText.of(Scalar.TIMESTAMP_NTZ, value)
                : value;
    }
}
