package io.lakeferry.connector;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.lakeferry.fixture.SqlServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Logger;

/**
 * Change tracking of the table {@code subject} on Babelfish, which cannot even parse it. Triggers note the changed keys,
 * and this driver turns the documented functions into queries of those notes before Microsoft's driver sends them.
 */
public final class TrackingStandIn implements Driver {
    static final String URL_OPTION = ";workstationID=trackingStandIn";

    private static final String NET_CHANGES = """
            (SELECT id, CASE WHEN max(2 * version + present) % 2 = 0 THEN 'D' WHEN min(2 * version + present) % 2 = 1 THEN 'I' ELSE 'U' END
            AS SYS_CHANGE_OPERATION FROM noted WHERE version > $1 GROUP BY id)""";

    private final Driver real = new SQLServerDriver();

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

    private static String rewritten(String sql) {
        return sql.replace("CHANGE_TRACKING_CURRENT_VERSION()", "(SELECT version FROM tracked)")
                .replace("CHANGE_TRACKING_MIN_VALID_VERSION(", "(SELECT oldest FROM tracked WHERE object_id = ")
                .replaceAll("sys\\.change_tracking_(tables|databases)", "tracked")
                .replace("'VIEW CHANGE TRACKING'", "'SELECT'")
                .replaceAll("CHANGETABLE\\(CHANGES \"dbo\"\\.\"subject\", (\\d+)\\)", NET_CHANGES);
    }

    private static <T> T rewriting(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof String sql) {
                        arguments[0] = rewritten(sql);
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        return method.getReturnType() == Statement.class
                                ? rewriting(Statement.class, (Statement) result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        return rewriting(Connection.class, real.connect(url, properties));
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.endsWith(URL_OPTION);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) throws SQLException {
        return real.getPropertyInfo(url, properties);
    }

    @Override
    public int getMajorVersion() {
        return real.getMajorVersion();
    }

    @Override
    public int getMinorVersion() {
        return real.getMinorVersion();
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
