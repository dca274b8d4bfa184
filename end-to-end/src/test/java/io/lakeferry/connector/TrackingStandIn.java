package io.lakeferry.connector;

import io.lakeferry.fixture.SqlServer;

/**
 * Change tracking of the table {@code subject} on Babelfish, which cannot even parse it. Triggers note the changed keys,
 * and this driver turns the documented functions into queries of those notes before Microsoft's driver sends them.
 */
public final class TrackingStandIn extends RewritingDriver {

    private static final String NET_CHANGES = """
            (SELECT id, CASE WHEN max(2 * version + present) % 2 = 0 THEN 'D' WHEN min(2 * version + present) % 2 = 1 THEN 'I' ELSE 'U' END
            AS SYS_CHANGE_OPERATION FROM noted WHERE version > $1 GROUP BY id)""";

    static void prepare(SqlServer database) {
        database.execute(
                "CREATE TABLE tracked (database_id int, object_id int, version bigint, oldest bigint)",
                "CREATE TABLE noted (id int, version bigint, present int)");
    }

    static void enable(SqlServer database) {
        database.execute("INSERT INTO tracked VALUES (DB_ID(), OBJECT_ID('subject'), 0, 0)");
        for (String operation : new String[] {"INSERT", "UPDATE", "DELETE"}) {
            database.execute("CREATE TRIGGER on_" + operation + " ON subject AFTER " + operation
                    + " AS BEGIN UPDATE tracked SET version = version + 1;"
                    + (operation.equals("INSERT")
                            ? ""
                            : " INSERT INTO noted SELECT id, version, 0 FROM deleted, tracked;")
                    + (operation.equals("DELETE")
                            ? ""
                            : " INSERT INTO noted SELECT id, version, 1 FROM inserted, tracked;")
                    + " END");
        }
    }

    static void expire(SqlServer database) {
        database.execute("UPDATE tracked SET oldest = version");
    }

    @Override
    String rewritten(String sql) {
        return sql.replace("CHANGE_TRACKING_CURRENT_VERSION()", "(SELECT version FROM tracked)")
                .replace("CHANGE_TRACKING_MIN_VALID_VERSION(", "(SELECT oldest FROM tracked WHERE object_id = ")
                .replaceAll("sys\\.change_tracking_(tables|databases)", "tracked")
                .replace("'VIEW CHANGE TRACKING'", "'SELECT'")
                .replaceAll("CHANGETABLE\\(CHANGES \"dbo\"\\.\"subject\", (\\d+)\\)", NET_CHANGES);
    }
}
