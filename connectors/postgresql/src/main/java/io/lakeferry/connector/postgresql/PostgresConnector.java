package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.log.LoggedSource;
import io.lakeferry.connector.jdbc.write.SqlDestination;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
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
        Database database = new Database(resolved, new PostgresDialect(), Database.Use.READ);
        PostgresTypes types = new PostgresTypes();
        return new LoggedSource(
                new PostgresSource(database, types), database, settings -> new PostgresLog(database, types, settings));
    }

    public static final class Writing implements DestinationConnector {
        private final PostgresConnector reading = new PostgresConnector();

        @Override
        public boolean accepts(String url) {
            return reading.accepts(url);
        }

        @Override
        public Destination open(Endpoint resolved) {
            return new SqlDestination(
                    new Database(resolved, new PostgresDialect(), Database.Use.WRITE),
                    new PostgresWriting(),
                    reading.open(resolved));
        }
    }
}
