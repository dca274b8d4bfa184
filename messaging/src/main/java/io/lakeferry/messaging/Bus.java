package io.lakeferry.messaging;

import java.util.concurrent.CompletableFuture;

/** Sends records in the order of the calls. The future completes once Kafka has the record. */
public interface Bus {
    CompletableFuture<Void> send(Envelope envelope);
}
