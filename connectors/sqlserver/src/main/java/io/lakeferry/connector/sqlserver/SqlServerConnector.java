package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.JdbcSource;
import io.lakeferry.connector.jdbc.log.LoggedSource;
import io.lakeferry.connector.jdbc.write.SqlDestination;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;

public final class SqlServerConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:sqlserver:");
    }

    @Override
    public Source open(Endpoint resolved) {
        SqlServerDialect dialect = new SqlServerDialect();
        Database database = new Database(resolved, dialect, Database.Use.READ);
        return new LoggedSource(
                new JdbcSource(database, new SqlServerAccess(dialect)),
                database,
                settings -> switch (settings.method()) {
                    case LOG -> new CaptureLog(database);
                    case CHANGE_TRACKING -> new TrackingLog(database);
                });
    }

    public static final class Writing implements DestinationConnector {
        private final SqlServerConnector reading = new SqlServerConnector();

        @Override
        public boolean accepts(String url) {
            return reading.accepts(url);
        }

        @Override
        public Destination open(Endpoint resolved) {
            return new SqlDestination(
                    new Database(resolved, new SqlServerDialect(), Database.Use.WRITE),
                    new SqlServerWriting(),
                    reading.open(resolved));
        }
    }
}
