package io.lakeferry.job.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Topic;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Order;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Records that are written with the state and sent after it: each at least once, and none for a change that failed. */
public final class Outbox {
    private static final int RELAY_RECORDS = 200;

    private record Pending(long id, Envelope envelope) {}

    private final Sql sql;

    Outbox(Sql sql) {
        this.sql = sql;
    }

    public void add(Address to, Order order) {
        add(Envelope.of(to, order));
    }

    public void add(StatusEvent event) {
        String key = event instanceof StatusEvent.RunChanged run
                ? run.runId()
                : event instanceof StatusEvent.TableChanged table ? table.runId() : "";
        add(new Envelope(Topic.STATUS_EVENTS, 0, key, Json.toBytes(event)));
    }

    private void add(Envelope envelope) {
        sql.update(
                "INSERT INTO outbox (topic, lane, record_key, document) VALUES (?, ?, ?, ?)",
                envelope.topic(),
                envelope.partition(),
                envelope.key(),
                new String(envelope.value(), UTF_8));
    }

    boolean relay(Bus bus) {
        List<Pending> pending = sql.list(
                "SELECT id, topic, lane, record_key, document FROM outbox ORDER BY id LIMIT " + RELAY_RECORDS,
                row -> new Pending(
                        row.getLong(1),
                        new Envelope(
                                Topic.valueOf(row.getString(2)),
                                row.getInt(3),
                                row.getString(4),
                                row.getString(5).getBytes(UTF_8))));
        if (pending.isEmpty()) {
            return false;
        }
        CompletableFuture.allOf(pending.stream()
                        .map(record -> bus.send(record.envelope()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        // Writers take turns, so no row with a lower id can appear later.
        sql.update(
                "DELETE FROM outbox WHERE id <= ?",
                pending.get(pending.size() - 1).id());
        return pending.size() == RELAY_RECORDS;
    }
}
