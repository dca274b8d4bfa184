package io.lakeferry.connector.jdbc;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;

/** Reads any database whose JDBC driver ships or has been added. */
public final class JdbcConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return Drivers.find(url).isPresent();
    }

    @Override
    public boolean isFallback() {
        return true;
    }

    @Override
    public Source open(Endpoint resolved) {
        Dialect standard = new Dialect() {};
        return new JdbcSource(new Database(resolved, standard, Database.Use.READ), new StandardAccess(standard));
    }
}
