package io.lakeferry.messaging;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;

/** A record on its way to Kafka. */
public record Envelope(
        Topic topic,
        int partition,
        String key,
        @SuppressWarnings("ArrayRecordComponent") byte[] value) {
    /** Kafka's default limit, less room for the record's own framing. */
    private static final int MAX_BYTES = 1_000_000;

    public Envelope {
        if (value.length > MAX_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the names and columns involved take more than 1 MB to describe",
                    "Divide the job, or select fewer tables or columns.");
        }
    }

    public static Envelope of(Address to, Order order) {
        return new Envelope(to.role().inbox(), to.lane(), to.name(), Json.toBytes(order));
    }

    public static Envelope of(Report report) {
        return new Envelope(Topic.CONTROL, 0, "", Json.toBytes(report));
    }
}
