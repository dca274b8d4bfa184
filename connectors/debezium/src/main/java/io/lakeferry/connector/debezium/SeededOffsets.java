package io.lakeferry.connector.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Starts the engine where the destination's tables stand. Nothing of the engine's own outlives it. */
public final class SeededOffsets extends MemoryOffsetBackingStore {
    static final String SETTING = "lakeferry.offset";

    private byte[] seed = {};

    @Override
    public void configure(WorkerConfig configuration) {
        seed = requireNonNull(configuration.originalsStrings().get(SETTING)).getBytes(UTF_8);
    }

    /** An engine has only one key. */
    @Override
    public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
        return executor.submit(() ->
                keys.stream().collect(toMap(key -> key, key -> data.getOrDefault(key, ByteBuffer.wrap(seed)))));
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
        return Set.of();
    }
}
