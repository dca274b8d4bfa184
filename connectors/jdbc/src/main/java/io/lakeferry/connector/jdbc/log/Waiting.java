package io.lakeferry.connector.jdbc.log;

import io.lakeferry.core.Cancellation;
import java.sql.SQLException;
import java.time.Duration;

/** Waits for something that only asking again can show. */
public final class Waiting {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    public interface Condition {
        boolean holds() throws SQLException;
    }

    private Waiting() {}

    /** Returns false if the time ran out. */
    public static boolean until(Condition condition, Duration patience, Cancellation cancellation) throws SQLException {
        long deadline = System.nanoTime() + patience.toNanos();
        for (long pause = FIRST_PAUSE.toMillis();
                !condition.holds();
                pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis())) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            cancellation.pause(Duration.ofMillis(pause));
        }
        return true;
    }
}
