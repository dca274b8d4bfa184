package io.lakeferry.connector.postgresql;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Waiting;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A job's replication slot, for which the server keeps its log. */
final class Slot {
    /** The end of the log, as a number. */
    static final String END = "(pg_current_wal_insert_lsn() - '0/0')::bigint";

    private static final String STATE = """
        SELECT coalesce((confirmed_flush_lsn - '0/0')::bigint, 0), %s, coalesce((pg_current_wal_insert_lsn() - restart_lsn)::bigint, 0),
               wal_status IS NOT DISTINCT FROM 'lost' OR confirmed_flush_lsn IS NULL, active
        FROM pg_replication_slots WHERE slot_name = ? AND database = current_database()""".formatted(END);
    /** The server notices within about this time that a reader has gone. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final String QUERY_CANCELLED = "57014";

    /** @param lost whether the server has given up its log */
    record State(ChangeLog.Retention retention, boolean lost, boolean active) {}

    private final Connection connection;
    private final String name;

    /** Slots of all databases share their names. */
    Slot(Connection connection, LogSettings settings) throws SQLException {
        this.connection = connection;
        this.name = requireNonNullElse(
                settings.slot(), "lakeferry_" + Json.digest(List.of(settings.owner(), connection.getCatalog())));
    }

    String name() {
        return name;
    }

    Optional<State> state() throws SQLException {
        return Statements.list(
                        connection,
                        STATE,
                        row -> new State(
                                new ChangeLog.Retention(
                                        LogPosition.spell(row.getLong(1)),
                                        LogPosition.spell(row.getLong(2)),
                                        row.getLong(3)),
                                row.getBoolean(4),
                                row.getBoolean(5)),
                        name)
                .stream()
                .findFirst();
    }

    /** Only one session at a time may call this. The server first waits for all transactions that have written. */
    void ensure(Duration patience) throws SQLException {
        Optional<State> state = state();
        if (state.isPresent() && !state.get().lost()) {
            return;
        }

        drop();
        try {
            Statements.execute(connection, "SET LOCAL statement_timeout = " + patience.toMillis());
            Statements.text(connection, "SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name);
        } catch (SQLException e) {
            if (SqlErrors.state(e).equals(QUERY_CANCELLED)) {
                throw ErrorCode.SOURCE_UNREACHABLE.exception(
                        "an open transaction in the source keeps the job's replication slot from being created",
                        "End that transaction, and run the job again.");
            }
            throw e;
        }
    }

    void awaitFree(Cancellation cancellation) throws SQLException {
        if (!Waiting.until(() -> state().filter(State::active).isEmpty(), PATIENCE, cancellation)) {
            throw ErrorCode.SOURCE_UNREACHABLE.exception(
                    "another reader is using the replication slot " + name, "Stop the other run of this job.");
        }
    }

    void advance(String at) throws SQLException {
        Statements.text(
                connection,
                "SELECT pg_replication_slot_advance(slot_name, wanted) FROM pg_replication_slots, least('0/0'::pg_lsn + ?::numeric, pg_current_wal_flush_lsn()) AS wanted WHERE slot_name = ? AND confirmed_flush_lsn < wanted AND restart_lsn IS NOT NULL",
                LogPosition.number(at),
                name);
    }

    void drop() throws SQLException {
        Statements.text(
                connection,
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ? AND database = current_database()",
                name);
    }
}
