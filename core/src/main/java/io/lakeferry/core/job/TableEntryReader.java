package io.lakeferry.core.job;

import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the entries under {@code tables}. */
final class TableEntryReader {
    private static final List<String> TABLE_KEYS = Stream.concat(
                    Stream.of("from", "query", "path", "to", "exclude", FileEntryReader.BAD_ROWS),
                    SettingsReader.KEYS.stream())
            .toList();

    private TableEntryReader() {}

    static List<TableEntry> tables(YamlValue value, Map<String, YamlValue> defaults) {
        List<YamlValue> items = value.items();
        if (items.isEmpty() || items.size() > Job.MAX_TABLES) {
            throw value.invalid(
                    "the job lists " + items.size() + " tables",
                    "List 1 to " + Job.MAX_TABLES + " entries such as '- from: public.sales'.");
        }
        return items.stream()
                .flatMap(item -> entries(item.fields(TABLE_KEYS), defaults).stream())
                .toList();
    }

    private static List<TableEntry> entries(YamlValue.Fields fields, Map<String, YamlValue> defaults) {
        boolean readsFiles = fields.optional("path").isPresent();
        for (String key : fields.values().keySet()) {
            if (readsFiles
                    ? List.of("from", "query", "exclude").contains(key)
                    : FileEntryReader.KEYS.contains(key) || key.equals(FileEntryReader.BAD_ROWS)) {
                throw fields.required(key)
                        .invalid(
                                key + (readsFiles ? " does not go with path" : " applies only to files"),
                                readsFiles ? "Keep one." : "Remove it, or name the files with 'path'.");
            }
        }
        return readsFiles
                ? FileEntryReader.read(fields, defaults, SettingsReader.read(fields, defaults))
                : List.of(table(fields, defaults));
    }

    private static TableEntry table(YamlValue.Fields fields, Map<String, YamlValue> defaults) {
        YamlValue entry = fields.owner();
        TableSettings settings = SettingsReader.read(fields, defaults);
        Optional<NamePattern> from = fields.optional("from").map(TableEntryReader::pattern);
        Optional<YamlValue> query = fields.optional("query");
        Optional<YamlValue> exclude = fields.optional("exclude");
        Optional<YamlValue> to = fields.optional("to");
        if (from.isPresent() == query.isPresent()) {
            throw entry.invalid(
                    "a table needs exactly one of from and query, or a path", "Give one; each table starts with '- '.");
        }
        if (from.isPresent() && from.get().hasWildcard()) {
            List<NamePattern> excluded = exclude.map(YamlValue::items).orElse(List.of()).stream()
                    .map(TableEntryReader::pattern)
                    .toList();
            return new TableEntry.Wildcard(
                    entry.place(),
                    from.get(),
                    excluded,
                    to.map(TableEntryReader::targetSchema).orElse(null),
                    settings);
        }
        if (exclude.isPresent()) {
            throw exclude.get().invalid("exclude applies only to a wildcard", "Remove it, or put a * in from.");
        }
        if (from.isPresent()) {
            return new TableEntry.Named(
                    entry.place(), from.get(), to.map(TableEntryReader::target).orElse(null), settings);
        }
        if (settings.followsLog()) {
            throw entry.invalid(
                    "'read: cdc' follows a table, and cannot follow a query",
                    "Use 'from' and 'columns', or 'read: watermark'.");
        }
        return new TableEntry.Query(entry.place(), query.orElseThrow().sql(), target(fields.required("to")), settings);
    }

    static NamePattern pattern(YamlValue value) {
        return NamePattern.parse(value.text())
                .orElseThrow(
                        () -> value.invalid(
                                "'" + value.text() + "' is not a table name",
                                "Write name or schema.name, with double quotes around a part that holds a dot: public.\"a.b\"."));
    }

    static TableName target(YamlValue value) {
        NamePattern pattern = pattern(value);
        if (pattern.hasWildcard()) {
            throw value.invalid("one table cannot go to a wildcard", "Write the destination table's name.");
        }
        return pattern.asTyped();
    }

    private static String targetSchema(YamlValue value) {
        NamePattern pattern = pattern(value);
        NamePattern.Part schema = pattern.schema();
        if (schema == null || schema.hasWildcard() || !pattern.name().equals(new NamePattern.Part("*", false))) {
            throw value.invalid("a wildcard cannot go to one table", "Write 'to: SCHEMA.*', or leave it out.");
        }
        return schema.text();
    }
}
