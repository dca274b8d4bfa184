package io.lakeferry.connector.postgresql;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.connector.jdbc.log.Prerequisites;
import io.lakeferry.connector.jdbc.log.SqlLog;
import io.lakeferry.connector.jdbc.log.TableShape;
import io.lakeferry.connector.jdbc.log.Waiting;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The write-ahead log, decoded by pgoutput. */
final class PostgresLog implements SqlLog {
    private static final int FIRST_VERSION = 14;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String SERVER = """
        SELECT current_setting('wal_level') = 'logical', pg_is_in_recovery(),
               r.rolsuper OR r.rolreplication OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')),
               current_setting('max_wal_senders')::integer > 0, current_setting('max_replication_slots')::integer - (SELECT count(*) FROM pg_replication_slots), r.rolname
        FROM pg_roles r WHERE r.rolname = session_user""";
    /** A prepared transaction holds its locks without a process. */
    private static final String WRITERS = """
        SELECT virtualtransaction FROM pg_locks
        WHERE locktype = 'relation' AND granted AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND relation IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))""";
    /** Any number that other programs are unlikely to lock. */
    private static final long SET_UP_LOCK = 0x4c616b6566657272L;

    private final Database database;
    private final PostgresTypes types;
    private final LogSettings settings;

    PostgresLog(Database database, PostgresTypes types, LogSettings settings) {
        SqlLog.requirePlainMethod(settings);
        this.database = database;
        this.types = types;
        this.settings = settings;
    }

    @Override
    public List<SourceColumn> describe(Connection connection, Relation.Table table) throws SQLException {
        return RelationShape.lockAndDescribe(connection, table, types).columns();
    }

    @Override
    public void check(Connection connection, TableName table, Selection selection, Prerequisites missing)
            throws SQLException {
        if (connection.getMetaData().getDatabaseMajorVersion() < FIRST_VERSION) {
            missing.require(
                    false,
                    "PostgreSQL is older than version " + FIRST_VERSION,
                    "Upgrade it, or use another read mode.");
            return;
        }
        Statements.list(connection, SERVER, row -> {
            String restart = " -- then restart the server";
            missing.require(!row.getBoolean(2), "the server is a standby", "Connect to the primary.");
            missing.requireSql(
                    row.getBoolean(1), "wal_level is not logical", "ALTER SYSTEM SET wal_level = logical;" + restart);
            missing.requireSql(
                    row.getBoolean(4), "max_wal_senders is 0", "ALTER SYSTEM SET max_wal_senders = 10;" + restart);
            missing.requireSql(
                    row.getLong(5) > 0
                            || row.getBoolean(2)
                            || new Slot(connection, settings).state().isPresent(),
                    "no replication slot is free",
                    "ALTER SYSTEM SET max_replication_slots = "
                            + (Statements.number(connection, "SELECT count(*) FROM pg_replication_slots") + 10) + ";"
                            + restart);
            missing.requireSql(
                    row.getBoolean(3),
                    "this user may not replicate",
                    "ALTER ROLE " + PostgresDialect.SQL.identifier(row.getString(6)) + " REPLICATION;");
            return true;
        });
        new LoggedTable(connection, table).check(selection, missing);
        new Publication(connection, settings, table).check(missing);
    }

    /** The publication comes first: a slot cannot decode the log of a time when it did not exist. A failure ends the session, and its lock. */
    @Override
    public void prepare(Connection connection, TableName table) throws SQLException {
        connection.rollback();
        Statements.execute(connection, "SELECT pg_advisory_lock(" + SET_UP_LOCK + ")");
        new Publication(connection, settings, table).include();
        new Slot(connection, settings).ensure(PATIENCE);
        Statements.execute(connection, "SELECT pg_advisory_unlock(" + SET_UP_LOCK + ")");
    }

    @Override
    public TableShape.Facts facts(Connection connection, TableName table, @Nullable TableShape before)
            throws SQLException {
        return new LoggedTable(connection, table)
                .facts(new Publication(connection, settings, table).state().identity(), before);
    }

    /**
     * Waits for the transactions that are writing the table. One of them may have its commit in the log and yet be invisible,
     * or have written before the table was published.
     */
    @Override
    public LogPosition begin(Connection connection, TableName table, Cancellation cancellation) throws SQLException {
        String slot = new Slot(connection, settings).name();
        LogPosition position = Statements.list(
                        connection,
                        "SELECT " + Slot.END + ", clock_timestamp()",
                        row -> LogPosition.ofLoad(
                                slot,
                                LogPosition.spell(row.getLong(1)),
                                row.getObject(2, OffsetDateTime.class).toInstant(),
                                false,
                                null))
                .get(0);
        Set<String> writers = new HashSet<>(writers(connection, table));
        if (!Waiting.until(
                () -> writers.isEmpty() || (writers.retainAll(writers(connection, table)) && writers.isEmpty()),
                PATIENCE,
                cancellation)) {
            throw ErrorCode.SOURCE_UNREACHABLE.exception(
                    "a transaction that writes the table has been open for too long for its first load to start",
                    "End that transaction, and run the job again.");
        }
        return position;
    }

    private static List<String> writers(Connection connection, TableName table) throws SQLException {
        String name = PostgresDialect.SQL.table(table);
        return Statements.list(connection, WRITERS, row -> row.getString(1), name, name);
    }

    @Override
    public LogPosition ofLoad(LogPosition begun, ReadPlan plan) {
        return begun.withSnapshot(
                requireNonNull(Json.parse(requireNonNull(plan.read().snapshot()), SharedSnapshot.class)
                        .holds()));
    }

    @Override
    public Optional<Problem> gapAfter(Connection connection, TableName table, LogPosition position)
            throws SQLException {
        Slot slot = new Slot(connection, settings);
        if (!position.log().equals(slot.name())) {
            return Optional.of(ErrorCode.POSITION_INVALID.problem(
                    "the table has followed the replication slot " + position.log() + ", and the job's is "
                            + slot.name() + ", as when the destination has moved",
                    "Add 'cdc: {slot: " + position.log()
                            + "}' to go on; or drop that slot, and run 'lakeferry reset'."));
        }
        Slot.State state = slot.state().orElse(null);
        if (state == null || state.lost()) {
            return SqlLog.gap(
                    "the replication slot " + slot.name() + (state == null ? " is gone" : " has lost its log"));
        }
        if (position.isBefore(state.retention().acknowledged())) {
            return SqlLog.gap(
                    "the table is detached: the replication slot has moved past its position, as it does when a table fails for too long or leaves the job");
        }
        return state.retention().bytesAfter(position.at()) < 0
                ? SqlLog.gap("the source's log ends before the table's position")
                : Optional.empty();
    }

    @Override
    public Reading open(Map<TableName, LogPosition> tables, LogListener listener, Cancellation cancellation) {
        return new WalReading(database, settings, withFreeSlot(cancellation, Slot::name), tables, listener);
    }

    @Override
    public List<Decoder> decoders(TableRead read, Cancellation cancellation) {
        return database.inTransaction(
                cancellation,
                connection ->
                        RelationShape.lockAndDescribe(connection, read.relation(), types)
                                .narrowedTo(read)
                                .formats()
                                .stream()
                                .<Decoder>map(TextDecoder::new)
                                .toList());
    }

    @Override
    public Optional<Retention> retention(Cancellation cancellation) {
        return database.inTransaction(
                cancellation,
                connection -> new Slot(connection, settings)
                        .state()
                        .filter(state -> !state.lost())
                        .map(Slot.State::retention));
    }

    @Override
    public void acknowledge(String at, Cancellation cancellation) {
        withFreeSlot(cancellation, slot -> {
            slot.advance(at);
            return at;
        });
    }

    @Override
    public Optional<String> release(Cancellation cancellation) {
        return withFreeSlot(cancellation, slot -> {
            Optional<String> dropped = slot.state().map(state -> "the replication slot " + slot.name());
            slot.drop();
            return dropped;
        });
    }

    private interface SlotWork<T> {
        T run(Slot slot) throws SQLException;
    }

    private <T> T withFreeSlot(Cancellation cancellation, SlotWork<T> work) {
        return database.inTransaction(cancellation, connection -> {
            Slot slot = new Slot(connection, settings);
            slot.awaitFree(cancellation);
            return work.run(slot);
        });
    }
}
