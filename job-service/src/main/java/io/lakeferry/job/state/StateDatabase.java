package io.lakeferry.job.state;

import io.lakeferry.messaging.Bus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;

/** job-service's database, which is the truth about every run. */
public final class StateDatabase {
    private final DataSource dataSource;

    public StateDatabase(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** Transactions run one at a time, across all replicas. */
    public <T> T inTransaction(Function<State, T> work) {
        return transact(sql -> work.apply(new State(sql)));
    }

    /** Sends the oldest records of the outbox, and tells whether there may be more. */
    public boolean relayOutbox(Bus bus) {
        return transact(sql -> new Outbox(sql).relay(bus));
    }

    private <T> T transact(Function<Sql, T> work) {
        try (Connection connection = dataSource.getConnection()) {
            connection.setAutoCommit(false);
            try {
                T result = work.apply(new Sql(connection));
                connection.commit();
                return result;
            } catch (RuntimeException | Error e) {
                connection.rollback();
                throw e;
            }
        } catch (SQLException e) {
            throw Sql.translate(e);
        }
    }
}
