package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;

public final class PostgresConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    @Override
    public Source open(Endpoint resolved) {
        return new PostgresSource(new Database(resolved, new PostgresDialect()));
    }
}
