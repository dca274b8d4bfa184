package io.lakeferry.connector.jdbc;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;

/** Reads any database whose JDBC driver is on the class path. */
public final class JdbcConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return Database.driverFor(url).isPresent();
    }

    @Override
    public boolean isFallback() {
        return true;
    }

    @Override
    public Source open(Endpoint resolved) {
        return new JdbcSource(new Database(resolved, new Dialect() {}));
    }
}
