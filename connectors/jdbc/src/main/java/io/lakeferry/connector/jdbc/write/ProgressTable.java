package io.lakeferry.connector.jdbc.write;

import io.lakeferry.connector.jdbc.OwnTables;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table in which a schema keeps a JSON document for each of its tables, and for each job's last run. */
final class ProgressTable {
    private final Session session;
    private final TableName table;
    private final String name;

    ProgressTable(Session session, @Nullable String schema) {
        this.session = session;
        this.table = new TableName(schema, OwnTables.PROGRESS);
        this.name = session.name(table);
    }

    Optional<String> read(String key) throws SQLException {
        return session.find(table).isEmpty()
                ? Optional.empty()
                : Statements.text(session.connection(), "SELECT document FROM " + name + " WHERE " + is(key))
                        .filter(json -> !json.isEmpty());
    }

    /** Gives the key a row, and so something to lock, in transactions of its own. */
    void ensureRow(String key, String subject) throws SQLException {
        String text = session.dialect().longText();
        session.ensure(
                unused -> session.find(table).isPresent(),
                unused -> session.update(session.dialect()
                        .createTable(
                                name,
                                "id char(32) NOT NULL PRIMARY KEY, subject " + text + " NOT NULL, document " + text
                                        + " NOT NULL")));
        session.ensure(
                unused -> session.exists("SELECT 1 AS one FROM " + name + " WHERE " + is(key)),
                unused -> session.update(
                        "INSERT INTO " + name + " (id, subject, document) VALUES ('" + key + "', ?, '')", subject));
    }

    /** Rivals wait here until the transaction ends. */
    void lock(String key) throws SQLException {
        session.update("UPDATE " + name + " SET subject = subject WHERE " + is(key));
    }

    void write(String key, String document) throws SQLException {
        StagedSplit.requireSameRows(
                1, session.update("UPDATE " + name + " SET document = ? WHERE " + is(key), document));
    }

    /** A key is a digest, in hexadecimal digits. */
    private static String is(String key) {
        return "id = '" + key + "'";
    }
}
