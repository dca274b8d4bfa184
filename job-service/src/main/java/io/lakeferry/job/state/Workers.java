package io.lakeferry.job.state;

import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Role;
import java.util.List;

/** The workers whose heartbeats have been heard lately. */
public final class Workers {
    public record Capacity(Address address, int slots, int streams) {}

    private final Sql sql;

    Workers(Sql sql) {
        this.sql = sql;
    }

    public void save(Report.Heartbeat heartbeat, long clock) {
        if (sql.update("UPDATE worker SET seen = ? WHERE address = ?", clock, heartbeat.worker()) == 0) {
            sql.update(
                    "INSERT INTO worker (address, slots, streams, seen) VALUES (?, ?, ?, ?)",
                    heartbeat.worker(),
                    heartbeat.slots(),
                    heartbeat.streams(),
                    clock);
        }
    }

    public void removeSilentSince(long cutoff) {
        sql.update("DELETE FROM worker WHERE seen < ?", cutoff);
    }

    public List<Capacity> all() {
        return sql.list(
                "SELECT address, slots, streams FROM worker",
                row -> new Capacity(Address.parse(row.getString(1)), row.getInt(2), row.getInt(3)));
    }

    /** How many splits can be read at once. */
    public int readers() {
        return Math.max(
                1,
                all().stream()
                        .filter(worker -> worker.address().role() == Role.EXTRACTOR)
                        .mapToInt(Capacity::slots)
                        .sum());
    }
}
