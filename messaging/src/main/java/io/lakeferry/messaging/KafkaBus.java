package io.lakeferry.messaging;

import io.lakeferry.core.error.ErrorCode;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

@Singleton
public class KafkaBus implements Bus {
    private final Emitter<byte[]> emitter;
    private final KafkaSettings settings;

    /** Senders bound what they have in flight themselves: by credit, or by waiting for the future. */
    @Inject
    public KafkaBus(
            @Channel("bus") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> emitter,
            KafkaSettings settings) {
        this.emitter = emitter;
        this.settings = settings;
    }

    @Override
    public CompletableFuture<Void> send(Envelope envelope) {
        CompletableFuture<Void> sent = new CompletableFuture<>();
        OutgoingKafkaRecordMetadata<String> route = OutgoingKafkaRecordMetadata.<String>builder()
                .withTopic(envelope.topic().fullName(settings))
                .withPartition(envelope.partition())
                .withKey(envelope.key())
                .build();
        emitter.send(Message.of(envelope.value())
                .addMetadata(route)
                .withAck(() -> {
                    sent.complete(null);
                    return CompletableFuture.completedFuture(null);
                })
                .withNack(failure -> {
                    sent.completeExceptionally(ErrorCode.TRANSPORT_FAILED.exception(
                            "Kafka did not take a record: " + failure.getMessage(),
                            "Check the brokers and their free disk space."));
                    return CompletableFuture.completedFuture(null);
                }));
        return sent;
    }
}
