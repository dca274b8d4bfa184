package io.lakeferry.connector;

import io.lakeferry.contract.FollowingContract;
import io.lakeferry.contract.Target;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.TestDatabase;
import org.junit.jupiter.api.Nested;

/** PostgreSQL's log, and for loads that overlap it MariaDB's, into each database. */
class LogDestinationsIT {
    abstract static class FromPostgres extends FollowingContract {
        FromPostgres(Target target) {
            super(target);
        }

        @Override
        protected TestDatabase newSource() {
            return Postgres.newLoggedDatabase();
        }
    }

    @Nested
    class IntoPostgres extends FromPostgres {
        IntoPostgres() {
            super(Target.POSTGRESQL);
        }
    }

    @Nested
    class IntoMariaDb extends FromPostgres {
        IntoMariaDb() {
            super(Target.MARIADB);
        }
    }

    @Nested
    class IntoSqlServer extends FromPostgres {
        IntoSqlServer() {
            super(Target.SQL_SERVER);
        }
    }

    @Nested
    class MariaDbIntoPostgres extends FollowingContract {
        MariaDbIntoPostgres() {
            super(Target.POSTGRESQL);
        }

        @Override
        protected TestDatabase newSource() {
            return MariaDb.newLoggedDatabase();
        }
    }
}
