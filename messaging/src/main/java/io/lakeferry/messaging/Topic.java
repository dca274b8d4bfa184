package io.lakeferry.messaging;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

public enum Topic {
    RUN_COMMANDS(false, Duration.ofDays(7), Topic.UNLIMITED),
    /** The records of run-commands that were rejected, as they came. */
    RUN_COMMANDS_REJECTED(false, Duration.ofDays(7), 256L << 20),
    STATUS_EVENTS(false, Duration.ofDays(7), Topic.UNLIMITED),
    CONTROL(false, Duration.ofHours(1), 64L << 20),
    EXTRACT_TASKS(true, Duration.ofHours(1), 16L << 20),
    LOAD_TASKS(true, Duration.ofHours(1), 16L << 20),
    /** Retains more than the credit of all the streams of a loader, so that nothing unread is deleted. */
    ROW_BATCHES(true, Duration.ofMinutes(15), 192L << 20);

    private static final long UNLIMITED = -1;
    private static final int SEGMENTS_PER_PARTITION = 4;

    private final boolean hasLanes;
    private final Duration retention;
    private final long retentionBytes;

    Topic(boolean hasLanes, Duration retention, long retentionBytes) {
        this.hasLanes = hasLanes;
        this.retention = retention;
        this.retentionBytes = retentionBytes;
    }

    public String fullName(KafkaSettings settings) {
        return settings.topicPrefix().orElse("")
                + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    int partitions(KafkaSettings settings) {
        return hasLanes ? settings.lanes() : 1;
    }

    Map<String, String> configuration() {
        Map<String, String> configuration = new HashMap<>();
        configuration.put("retention.ms", Long.toString(retention.toMillis()));
        if (retentionBytes != UNLIMITED) {
            configuration.put("retention.bytes", Long.toString(retentionBytes));
            configuration.put("segment.bytes", Long.toString(retentionBytes / SEGMENTS_PER_PARTITION));
            configuration.put("file.delete.delay.ms", "1000");
        }
        if (this == CONTROL) {
            // Leases are timed by these stamps, so they must all come from one clock.
            configuration.put("message.timestamp.type", "LogAppendTime");
        }
        return configuration;
    }
}
