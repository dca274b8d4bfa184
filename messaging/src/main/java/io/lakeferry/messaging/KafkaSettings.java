package io.lakeferry.messaging;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;

@ConfigMapping(prefix = "lakeferry.kafka")
public interface KafkaSettings {
    /** Goes before the name of every topic and consumer group. */
    Optional<String> topicPrefix();

    /** The partitions of each topic that is addressed to workers. */
    int lanes();

    /** The partition that this process reads of those topics. */
    int lane();
}
