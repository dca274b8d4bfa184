package io.lakeferry.server.database;

import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/** The database of job-service and monitor-service: PostgreSQL, or H2 in the single process. */
@Singleton
public class StateDatabase {
    private static final Logger LOG = Logger.getLogger(StateDatabase.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    private final DataSource dataSource;
    private volatile boolean stopped;

    @Inject
    public StateDatabase(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public <T> T call(Function<Sql, T> work) {
        try (Connection connection = dataSource.getConnection()) {
            connection.setAutoCommit(false);
            try {
                Sql sql = new Sql(connection);
                T result = work.apply(sql);
                connection.commit();
                // H2 would write the commit to its file only half a second later.
                if (sql.mustLast() && connection.getMetaData().getURL().startsWith("jdbc:h2:file:")) {
                    sql.update("CHECKPOINT SYNC");
                }
                return result;
            } catch (RuntimeException | Error e) {
                connection.rollback();
                throw e;
            }
        } catch (SQLException e) {
            throw Sql.translate(e);
        }
    }

    public void run(Consumer<Sql> work) {
        call(sql -> {
            work.accept(sql);
            return true;
        });
    }

    /**
     * Applies records of a topic in one transaction, and waits for as long as the database is away. A record that fails for
     * another reason is dropped, so that it cannot block the topic.
     */
    public <R> void consume(List<R> records, BiConsumer<Sql, List<R>> work) {
        while (true) {
            try {
                run(sql -> work.accept(sql, records));
                return;
            } catch (DatabaseUnavailableException e) {
                if (stopped) {
                    throw e;
                }
                LOG.warn("Waiting for the state database: " + e.getMessage());
                LockSupport.parkNanos(RETRY_PAUSE.toNanos());
            } catch (RuntimeException e) {
                if (records.size() <= 1) {
                    LOG.error("Dropped a record that could not be applied", e);
                } else {
                    records.forEach(record -> consume(List.of(record), work));
                }
                return;
            }
        }
    }

    void stop(@Observes ShutdownEvent event) {
        stopped = true;
    }
}
