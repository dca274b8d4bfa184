package io.lakeferry.core.job;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's settings over the job's defaults. A default that the table's modes do not use is passed over. */
final class SettingsReader {
    private static final List<String> OWN_KEYS = List.of(
            "read",
            "write",
            "watermark",
            "lookback",
            "startFrom",
            "key",
            "deleteMissing",
            "deleteFlag",
            "where",
            "columns",
            "audit",
            "freezeSchema",
            "cutTimes",
            "partitionBy",
            "deletionVectors",
            "columnMapping",
            "timestampNtz",
            "typeWidening",
            "schemaFolder");

    static final List<String> KEYS =
            Stream.concat(OWN_KEYS.stream(), FileEntryReader.KEYS.stream()).toList();

    private static final String WATERMARK_READS = "'read: watermark'";
    private static final String KEYED_WRITES = "'write: merge' or 'write: history'";

    private final YamlValue.Fields own;
    private final Map<String, YamlValue> defaults;

    private SettingsReader(YamlValue.Fields own, Map<String, YamlValue> defaults) {
        this.own = own;
        this.defaults = defaults;
    }

    static TableSettings read(YamlValue.Fields own, Map<String, YamlValue> defaults) {
        return new SettingsReader(own, defaults).read();
    }

    private TableSettings read() {
        ReadMode read = find("read").map(value -> value.choice(ReadMode.class)).orElse(ReadMode.FULL);
        WatermarkSettings watermark = watermark(read == ReadMode.WATERMARK);
        WriteMode write = write(read);
        boolean deleteMissing = findIf(
                        read == ReadMode.FULL && write.isKeyed(), "deleteMissing", "'read: full' and " + KEYED_WRITES)
                .map(YamlValue::flag)
                .orElse(read == ReadMode.CDC ? write.isKeyed() : read == ReadMode.FULL && write == WriteMode.HISTORY);
        if (read == ReadMode.CDC && find("where").isPresent()) {
            throw own.optional("where")
                    .orElse(own.owner())
                    .invalid(
                            "'read: cdc' cannot apply 'where' to the rows of a log",
                            "Remove it, or use 'read: watermark'.");
        }
        return new TableSettings(
                read,
                write,
                find("write").isPresent(),
                watermark,
                findIf(read.rereadsRows() || write.isKeyed(), "key", WATERMARK_READS + ", " + KEYED_WRITES)
                        .map(YamlValue::names)
                        .orElse(List.of()),
                find("where").map(YamlValue::sql).orElse(null),
                deleteMissing,
                findIf(
                                deleteMissing && write == WriteMode.MERGE,
                                "deleteFlag",
                                "'write: merge' and 'deleteMissing: true' or 'read: cdc'")
                        .map(SettingsReader::flagColumn)
                        .orElse(null),
                ColumnsReader.read(find("columns"), find("audit"), isOn(find("freezeSchema")), isOn(find("cutTimes"))),
                new StorageSettings(
                        find("partitionBy").map(YamlValue::names).orElse(List.of()),
                        isOn(findIf(write.isKeyed(), "deletionVectors", KEYED_WRITES)),
                        isOn(find("columnMapping")),
                        isOn(find("timestampNtz")),
                        isOn(findIf(write != WriteMode.OVERWRITE, "typeWidening", "a write mode other than overwrite")),
                        find("schemaFolder").map(YamlValue::flag).orElse(null)));
    }

    private @Nullable WatermarkSettings watermark(boolean incremental) {
        Optional<YamlValue> column = findIf(incremental, "watermark", WATERMARK_READS);
        Duration lookback = findIf(incremental, "lookback", WATERMARK_READS)
                .map(YamlValue::duration)
                .orElse(null);
        String startFrom = findIf(incremental, "startFrom", WATERMARK_READS)
                .map(YamlValue::text)
                .orElse(null);
        if (incremental && column.isEmpty()) {
            throw own.owner()
                    .invalid(
                            "'read: watermark' needs a column",
                            "Add 'watermark:' with a column that rises with each new or changed row.");
        }
        return column.map(value -> new WatermarkSettings(value.name(), lookback, startFrom))
                .orElse(null);
    }

    private WriteMode write(ReadMode read) {
        Optional<WriteMode> write = find("write").map(value -> value.choice(WriteMode.class));
        if (read == ReadMode.WATERMARK && write.isEmpty() && find("key").isPresent()) {
            throw own.owner()
                    .invalid(
                            "watermark and key are given, but no write mode",
                            "Add 'write: merge' to update rows by their key, or 'write: append' to add each new version.");
        }
        if (read != ReadMode.FULL && write.orElse(null) == WriteMode.OVERWRITE) {
            throw own.optional("write")
                    .orElse(own.owner())
                    .invalid(
                            "'read: " + read
                                    + "' brings only new rows, so 'write: overwrite' would drop all the unchanged ones",
                            "Use 'write: append' or 'write: merge', or 'read: full'.");
        }
        return write.orElse(
                switch (read) {
                    case FULL -> WriteMode.OVERWRITE;
                    case WATERMARK, NEW_FILES -> WriteMode.APPEND;
                    case CDC -> WriteMode.MERGE;
                });
    }

    private Optional<YamlValue> find(String key) {
        return own.optional(key).or(() -> Optional.ofNullable(defaults.get(key)));
    }

    private Optional<YamlValue> findIf(boolean used, String key, String modes) {
        if (!used && own.optional(key).isPresent()) {
            throw own.required(key)
                    .invalid(key + " has no effect in this table's mode", "Remove it, or use " + modes + ".");
        }
        return used ? find(key) : Optional.empty();
    }

    private static boolean isOn(Optional<YamlValue> value) {
        return value.map(YamlValue::flag).orElse(false);
    }

    private static String flagColumn(YamlValue value) {
        if (value.name().matches("(?i)true|false")) {
            throw value.invalid("deleteFlag names a column", "Write, for example, 'deleteFlag: is_deleted'.");
        }
        return value.name();
    }
}
