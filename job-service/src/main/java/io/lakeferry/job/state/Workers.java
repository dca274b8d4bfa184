package io.lakeferry.job.state;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.server.database.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers whose heartbeats have been heard lately. */
public final class Workers {
    /**
     * @param pool empty for none
     * @param seen on the coordinator's clock
     */
    public record Capacity(
            Address address,
            int slots,
            int streams,
            String pool,
            @Nullable String host,
            long seen) {}

    private final Sql sql;

    Workers(Sql sql) {
        this.sql = sql;
    }

    public void save(Report.Heartbeat heartbeat, long clock) {
        if (sql.update("UPDATE worker SET seen = ? WHERE address = ?", clock, heartbeat.worker()) == 0) {
            sql.update(
                    "INSERT INTO worker (address, slots, streams, pool, host, seen) VALUES (?, ?, ?, ?, ?, ?)",
                    heartbeat.worker(),
                    heartbeat.slots(),
                    heartbeat.streams(),
                    requireNonNullElse(heartbeat.pool(), ""),
                    heartbeat.host(),
                    clock);
        }
    }

    public void removeSilentSince(long cutoff) {
        sql.update("DELETE FROM worker WHERE seen < ?", cutoff);
    }

    public List<Capacity> all() {
        return sql.list(
                "SELECT address, slots, streams, pool, host, seen FROM worker ORDER BY address",
                row -> new Capacity(
                        Address.parse(row.getString(1)),
                        row.getInt(2),
                        row.getInt(3),
                        row.getString(4),
                        row.getString(5),
                        row.getLong(6)));
    }

    /** How many splits can be read at once. */
    public int readers(@Nullable String pool) {
        return Math.max(
                1,
                all().stream()
                        .filter(worker -> worker.address().role() == Role.EXTRACTOR
                                && worker.pool().equals(requireNonNullElse(pool, "")))
                        .mapToInt(Capacity::slots)
                        .sum());
    }
}
