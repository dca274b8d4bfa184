package io.lakeferry.connector;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.lakeferry.core.job.Endpoint;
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

/** Microsoft's driver, with each statement rewritten first, so that Babelfish can stand in for what it lacks. */
abstract class RewritingDriver implements Driver {
    private final Driver real = new SQLServerDriver();

    abstract String rewritten(String sql);

    /** The database, as reached through this kind of driver. */
    final Endpoint endpoint(SqlServer database) {
        Endpoint plain = database.endpoint();
        return new Endpoint("source", plain.url() + urlOption(), plain.user(), plain.password(), "/");
    }

    private String urlOption() {
        return ";workstationID=" + getClass().getSimpleName();
    }

    private <T> T rewriting(Class<T> type, T target) {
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
        return url.endsWith(urlOption());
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
