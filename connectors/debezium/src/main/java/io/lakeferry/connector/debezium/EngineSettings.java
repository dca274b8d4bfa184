package io.lakeferry.connector.debezium;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Json;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.TableName;
import java.util.Comparator;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** An engine's settings, with those defaults of Debezium replaced that drop changes or retry for ever. */
public final class EngineSettings {
    private static final Map<String, String> COMMON = Map.ofEntries(
            Map.entry("offset.storage", SeededOffsets.class.getName()),
            Map.entry("offset.flush.interval.ms", "0"),
            Map.entry("snapshot.mode", "no_data"),
            Map.entry("skipped.operations", "none"),
            Map.entry("tombstones.on.delete", "false"),
            Map.entry("include.schema.changes", "false"),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("event.processing.failure.handling.mode", "fail"),
            Map.entry("errors.max.retries", "0"),
            // It would hold the position against all tables of the database; each table's own plan checks it.
            Map.entry("internal.log.position.check.enabled", "false"),
            Map.entry("extended.headers.enabled", "false"),
            Map.entry("signal.enabled.channels", ""),
            Map.entry("poll.interval.ms", "20"),
            Map.entry("max.batch.size", "1024"),
            Map.entry("max.queue.size", "4096"),
            Map.entry("max.queue.size.in.bytes", Integer.toString(64 << 20)),
            Map.entry("converters", "raw"));

    private final Properties properties = new Properties();

    /** @param offset where to start, in the connector's own terms */
    public EngineSettings(
            Class<? extends SourceConnector> connector, Class<? extends RawValues> values, Map<String, ?> offset) {
        String name = "lakeferry-" + UUID.randomUUID();
        properties.putAll(COMMON);
        properties.putAll(Map.of(
                "name",
                name,
                "topic.prefix",
                name,
                "connector.class",
                connector.getName(),
                "raw.type",
                values.getName(),
                SeededOffsets.SETTING,
                Json.toText(offset)));
    }

    public String name() {
        return properties.getProperty("name");
    }

    /** A null value is left out. */
    public EngineSettings with(String key, @Nullable Object value) {
        if (value != null) {
            properties.setProperty(key, value.toString());
        }
        return this;
    }

    /** Debezium takes a list of patterns, which it cuts at commas, and in which letter case does not count. */
    public EngineSettings withTables(Stream<TableName> tables) {
        return with(
                "table.include.list",
                tables.map(table -> String.join(".", table.parts())
                                .codePoints()
                                .mapToObj(letter -> Character.isLetterOrDigit(letter)
                                        ? Character.toString(letter)
                                        : "\\x{" + Integer.toHexString(letter) + "}")
                                .collect(joining()))
                        .collect(joining(",")));
    }

    public static String earliest(Map<TableName, LogPosition> tables) {
        return tables.values().stream()
                .map(LogPosition::at)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    Properties properties() {
        return properties;
    }
}
