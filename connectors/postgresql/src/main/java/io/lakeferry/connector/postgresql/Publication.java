package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;

/** A table's place in the publication that says which changes the server sends. */
final class Publication {
    private static final String OPTIONS =
            "publish = 'insert, update, delete, truncate', publish_via_partition_root = true";
    /** Before version 15 there are no row filters or column lists. */
    private static final String STATE = """
        SELECT p.oid IS NOT NULL,
               EXISTS (SELECT FROM pg_publication_tables t WHERE t.pubname = p.pubname AND t.schemaname = n.nspname AND t.tablename = c.relname),
               p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND (p.pubviaroot OR c.relkind <> 'p'),
               to_jsonb(r) ->> 'prqual' IS NOT NULL OR to_jsonb(r) ->> 'prattrs' IS NOT NULL,
               pg_has_role(c.relowner, 'USAGE') AND coalesce(pg_has_role(p.pubowner, 'USAGE'), has_database_privilege(current_database(), 'CREATE')),
               c.relispartition AND EXISTS (SELECT FROM pg_partition_ancestors(c.oid) a JOIN pg_class ac ON ac.oid = a.relid
                   JOIN pg_publication_tables t ON t.tablename = ac.relname AND t.schemaname::text = (SELECT nspname FROM pg_namespace WHERE oid = ac.relnamespace)
                   WHERE t.pubname = p.pubname AND a.relid <> c.oid),
               concat_ws('/', c.oid, p.oid, r.oid)
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_publication p ON p.pubname = ? LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid
        WHERE c.oid = ?::regclass""";

    /**
     * @param shadowed whether the table is a partition whose changes are sent as its parent's
     * @param identity changes whenever the table has been out of the publication
     */
    record State(
            boolean exists,
            boolean includes,
            boolean sendsAll,
            boolean filters,
            boolean mayAdd,
            boolean shadowed,
            String identity) {}

    private final Connection connection;
    private final String name;
    private final String table;

    Publication(Connection connection, LogSettings settings, TableName table) {
        this.connection = connection;
        this.name = settings.publication();
        this.table = PostgresDialect.SQL.table(table);
    }

    State state() throws SQLException {
        return Statements.list(
                        connection,
                        STATE,
                        row -> new State(
                                row.getBoolean(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getString(7)),
                        name,
                        table)
                .get(0);
    }

    private String quoted() {
        return PostgresDialect.SQL.identifier(name);
    }

    private String adding(State state) {
        return state.exists()
                ? "ALTER PUBLICATION " + quoted() + " ADD TABLE " + table
                : "CREATE PUBLICATION " + quoted() + " FOR TABLE " + table + " WITH (" + OPTIONS + ")";
    }

    void check(Prerequisites missing) throws SQLException {
        State state = state();
        missing.require(
                !state.shadowed(),
                "the publication " + name + " sends the partition's changes as those of its parent",
                "Copy the parent, or name another publication under 'cdc'.");
        missing.requireSql(
                !state.exists() || state.sendsAll(),
                "the publication " + name + " leaves out some changes",
                "ALTER PUBLICATION " + quoted() + " SET (" + OPTIONS + ");");
        missing.requireSql(
                !state.filters(),
                "the publication " + name + " leaves out some rows or columns",
                "ALTER PUBLICATION " + quoted() + " DROP TABLE " + table + ";",
                adding(state) + ";");
        String add = "ALTER PUBLICATION " + quoted() + " ADD TABLE " + table + ";";
        missing.requireSql(
                state.includes() || state.shadowed() || state.mayAdd(),
                "the table is not in the publication " + name + ", and this user may not put it there",
                state.exists()
                        ? new String[] {add}
                        : new String[] {"CREATE PUBLICATION " + quoted() + " WITH (" + OPTIONS + "); -- once", add});
    }

    /** Only for a table with a replica identity: without one, the application's updates and deletes would fail. */
    void include() throws SQLException {
        connection.rollback();
        Statements.execute(connection, "SET TRANSACTION READ WRITE; SET LOCAL lock_timeout = '10s'");
        State state = state();
        if (!state.includes()) {
            Statements.execute(connection, adding(state));
        }
        connection.commit();
    }
}
