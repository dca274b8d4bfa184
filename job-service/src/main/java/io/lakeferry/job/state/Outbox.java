package io.lakeferry.job.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Topic;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.server.database.Sql;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;

/** Records that are written with the state and sent after it: each at least once, and none for a change that failed. */
public final class Outbox {
    private static final Logger LOG = Logger.getLogger(Outbox.class);
    private static final int RELAY_RECORDS = 200;
    private static final int MAX_REJECTED_BYTES = 900_000;

    private record Pending(long id, Envelope envelope) {}

    private final Sql sql;

    public Outbox(Sql sql) {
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

    /** Keeps a rejected command as it came, under the cause as its key. */
    public void addRejected(byte[] command, Problem problem) {
        add(new Envelope(
                Topic.RUN_COMMANDS_REJECTED,
                0,
                problem.cause(),
                Arrays.copyOf(command, Math.min(command.length, MAX_REJECTED_BYTES))));
    }

    /** A rejected command need not be text. */
    private static String toText(Envelope envelope) {
        return envelope.topic() == Topic.RUN_COMMANDS_REJECTED
                ? Base64.getEncoder().encodeToString(envelope.value())
                : new String(envelope.value(), UTF_8);
    }

    private static byte[] toBytes(Topic topic, String text) {
        return topic == Topic.RUN_COMMANDS_REJECTED ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
    }

    /** A missing topic for rejected commands must not hold up every run. */
    private static CompletableFuture<Void> send(Bus bus, Envelope envelope) {
        CompletableFuture<Void> sent = bus.send(envelope);
        return envelope.topic() != Topic.RUN_COMMANDS_REJECTED
                ? sent
                : sent.exceptionally(failure -> {
                    LOG.warn("Could not keep a rejected command: " + failure.getMessage());
                    return null;
                });
    }

    private void add(Envelope envelope) {
        sql.update(
                "INSERT INTO outbox (topic, lane, record_key, document) VALUES (?, ?, ?, ?)",
                envelope.topic(),
                envelope.partition(),
                envelope.key(),
                toText(envelope));
    }

    /** Sends the oldest records, and tells whether there may be more. */
    public boolean relay(Bus bus) {
        List<Pending> pending = sql.list(
                "SELECT id, topic, lane, record_key, document FROM outbox ORDER BY id LIMIT " + RELAY_RECORDS,
                row -> new Pending(
                        row.getLong(1),
                        new Envelope(
                                Topic.valueOf(row.getString(2)),
                                row.getInt(3),
                                row.getString(4),
                                toBytes(Topic.valueOf(row.getString(2)), row.getString(5)))));
        if (pending.isEmpty()) {
            return false;
        }
        CompletableFuture.allOf(pending.stream()
                        .map(record -> send(bus, record.envelope()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        // Writers take turns, so no row with a lower id can appear later.
        sql.update(
                "DELETE FROM outbox WHERE id <= ?",
                pending.get(pending.size() - 1).id());
        // They would only be sent again.
        sql.allowLoss();
        return pending.size() == RELAY_RECORDS;
    }
}
