package io.lakeferry.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.util.HashMap;
import java.util.Map;

/** The servers that are both sources and destinations. Each has one database for either part, which tests clear. */
public enum Vendor {
    POSTGRESQL,
    MARIADB,
    SQL_SERVER;

    private static final Map<String, TestDatabase> DATABASES = new HashMap<>();

    public TestDatabase emptySource() {
        return empty("source");
    }

    public TestDatabase emptyDestination() {
        return empty("destination");
    }

    /** Skips the test if there is no such server. */
    private TestDatabase empty(String part) {
        assumeTrue(this != SQL_SERVER || SqlServer.isAvailable(), "LAKEFERRY_TEST_SQLSERVER_URL is not set");
        TestDatabase database = DATABASES.computeIfAbsent(this + part, absent -> switch (this) {
            case POSTGRESQL -> Postgres.newDatabase();
            case MARIADB -> MariaDb.newDatabase();
            case SQL_SERVER -> SqlServer.newDatabase();
        });
        database.clear();
        return database;
    }
}
