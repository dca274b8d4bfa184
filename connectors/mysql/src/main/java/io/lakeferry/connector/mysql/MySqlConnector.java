package io.lakeferry.connector.mysql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.JdbcSource;
import io.lakeferry.connector.jdbc.log.LoggedSource;
import io.lakeferry.connector.jdbc.write.SqlDestination;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;

/** MySQL and MariaDB, both through MariaDB's driver. */
public final class MySqlConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
    }

    @Override
    public Source open(Endpoint resolved) {
        Database database = new Database(resolved, new MySqlDialect(), Database.Use.READ);
        MySqlAccess access = new MySqlAccess(resolved);
        return new LoggedSource(
                new JdbcSource(database, access), database, settings -> new MySqlLog(database, access, settings));
    }

    public static final class Writing implements DestinationConnector {
        private final MySqlConnector reading = new MySqlConnector();

        @Override
        public boolean accepts(String url) {
            return reading.accepts(url);
        }

        @Override
        public Destination open(Endpoint resolved) {
            MySqlDialect dialect = new MySqlDialect();
            return new SqlDestination(
                    new Database(resolved, dialect, Database.Use.WRITE),
                    new MySqlWriting(dialect),
                    reading.open(resolved));
        }
    }
}
