package io.lakeferry.connector.sqlserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Debezium hands on the driver's text, in which U+FFFD may stand for {@linkplain ExactText something else}. So the rare
 * value that has one is looked up in its change table.
 */
record CapturedTexts(Database database, TableName table, String transaction, String sequence) {
    /** Each byte as one character, in which form a string search finds it. */
    private static final String REPLACEMENT = new String(ExactText.REPLACEMENT.getBytes(UTF_8), ISO_8859_1);

    private static final String OLD_ROWS = "1, 3";
    private static final String NEW_ROWS = "2, 4";

    /** Marks the values that are not what the source has. */
    void check(Change change) {
        check(change.columns(), change.before(), OLD_ROWS);
        check(change.columns(), change.after(), NEW_ROWS);
    }

    private void check(List<String> columns, byte @Nullable [][] values, String operations) {
        for (int index = 0; values != null && index < values.length; index++) {
            String column = columns.get(index);
            if (values[index] != null
                    && new String(values[index], ISO_8859_1).contains(REPLACEMENT)
                    && !database.inTransaction(
                            new Cancellation(), connection -> isExact(connection, column, operations))) {
                values[index] = Change.UNREADABLE;
            }
        }
    }

    private boolean isExact(Connection connection, String column, String operations) throws SQLException {
        List<Boolean> findings = new ArrayList<>();
        for (CaptureInstance instance : CaptureInstance.of(connection, table)) {
            if (instance.columns(connection).contains(Column.fold(column))) {
                findings.addAll(Statements.list(
                        connection,
                        "SELECT " + TransactSql.SQL.identifier(column) + " FROM " + instance.table()
                                + " WHERE [__$start_lsn] = 0x" + transaction + " AND [__$seqval] = 0x" + sequence
                                + " AND [__$operation] IN (" + operations + ")",
                        row -> !(row.getObject(1) instanceof String text) || ExactText.isExact(row, 1, text)));
            }
        }
        return !findings.isEmpty() && !findings.contains(false);
    }
}
