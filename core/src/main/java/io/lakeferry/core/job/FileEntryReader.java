package io.lakeferry.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads an entry that has a {@code path}. */
final class FileEntryReader {
    /** Those that {@code defaults} may hold too. */
    static final List<String> KEYS = List.of(
            "format",
            "delimiter",
            "quote",
            "header",
            "skipLines",
            "encoding",
            "decimal",
            "dateFormat",
            "nullText",
            "fileColumn");

    static final String BAD_ROWS = "badRowsTo";

    private static final int MAX_SKIPPED_LINES = 1000;

    private final YamlValue.Fields own;
    private final Map<String, YamlValue> defaults;

    private FileEntryReader(YamlValue.Fields own, Map<String, YamlValue> defaults) {
        this.own = own;
        this.defaults = defaults;
    }

    /** Bad rows are a second table that reads the same files, and so reach any destination, once. */
    static List<TableEntry> read(YamlValue.Fields own, Map<String, YamlValue> defaults, TableSettings settings) {
        YamlValue entry = own.owner();
        YamlValue typed = own.required("path");
        PathPattern path = PathPattern.parse(typed.text())
                .orElseThrow(() -> typed.invalid(
                        "the path does not lie below the source's url",
                        "Write it from that folder on, with / and without '..': sales/*.csv."));
        settings.requireFitForFiles(entry.place());
        FileSettings files = new FileEntryReader(own, defaults).settings();
        List<TableEntry> entries = new ArrayList<>();
        entries.add(new TableEntry.Files(
                entry.place(), path, files, null, TableEntryReader.target(own.required("to")), settings));
        own.optional(BAD_ROWS)
                .ifPresent(to -> entries.add(new TableEntry.Files(
                        to.place(),
                        path,
                        files,
                        settings.columns(),
                        TableEntryReader.target(to),
                        forBadRows(settings))));
        return entries;
    }

    private static TableSettings forBadRows(TableSettings settings) {
        boolean collects = settings.read() == ReadMode.NEW_FILES || settings.write() == WriteMode.APPEND;
        return new TableSettings(
                settings.read(),
                collects ? WriteMode.APPEND : WriteMode.OVERWRITE,
                false,
                null,
                List.of(),
                null,
                false,
                null,
                ColumnSettings.NONE,
                new StorageSettings(
                        List.of(),
                        false,
                        false,
                        false,
                        false,
                        settings.storage().schemaFolder()));
    }

    private FileSettings settings() {
        FileSettings files = new FileSettings(
                find("format")
                        .map(value -> value.choice(FileSettings.Format.class))
                        .orElse(null),
                find("delimiter").map(FileEntryReader::sign).orElse(null),
                find("quote").map(FileEntryReader::sign).orElse('"'),
                find("header").map(YamlValue::flag).orElse(null),
                find("skipLines")
                        .map(value -> value.number(0, MAX_SKIPPED_LINES))
                        .orElse(null),
                find("encoding").map(FileEntryReader::encoding).orElse(UTF_8.name()),
                find("decimal").map(FileEntryReader::decimal).orElse(null),
                find("dateFormat").map(FileEntryReader::dateFormat).orElse(null),
                find("nullText")
                        .map(value -> value.filledItems().stream()
                                .map(YamlValue::text)
                                .toList())
                        .orElse(List.of()),
                find("fileColumn").map(YamlValue::name).orElse(null),
                own.optional(BAD_ROWS).isPresent());
        if (Objects.equals(files.delimiter(), files.quote())) {
            throw own.owner().invalid("delimiter and quote are the same", "Change one.");
        }
        return files;
    }

    private Optional<YamlValue> find(String key) {
        return own.optional(key).or(() -> Optional.ofNullable(defaults.get(key)));
    }

    private static char sign(YamlValue value) {
        String text = value.text().replaceFirst("(?i)^(tab|\\\\t)$", "\t");
        if (!text.matches("[^\\p{Alnum}\r\n]") || text.length() > 1) {
            throw value.invalid(
                    "'" + text + "' is not a single sign", "Write one in quotes, such as ';', or the word tab.");
        }
        return text.charAt(0);
    }

    private static char decimal(YamlValue value) {
        if (!value.text().matches("[.,]")) {
            throw value.invalid("'" + value.text() + "' is not a value of decimal", "Use '.' or ',', in quotes.");
        }
        return value.text().charAt(0);
    }

    private static String encoding(YamlValue value) {
        try {
            return Charset.forName(value.text().strip()).name();
        } catch (IllegalArgumentException e) {
            throw value.invalid(
                    "'" + value.text() + "' is not an encoding", "Use, for example, UTF-8, UTF-16 or windows-1252.");
        }
    }

    /** A pattern must bring a date back, which rules out such slips as YYYY, DD or mm. */
    private static String dateFormat(YamlValue value) {
        ZonedDateTime sample = ZonedDateTime.of(2024, 12, 30, 15, 45, 10, 0, ZoneOffset.UTC);
        try {
            DateTimeFormatter formatter = FileSettings.formatter(value.text());
            TemporalAccessor parsed = formatter.parse(formatter.format(sample));
            boolean losesTime = parsed.query(TemporalQueries.localTime()) == null
                    && value.text().replaceAll("'[^']*'", "").matches(".*[hHm].*");
            if (LocalDate.from(parsed).equals(sample.toLocalDate()) && !losesTime) {
                return value.text();
            }
        } catch (IllegalArgumentException | DateTimeException unusable) {
            // Reported below.
        }
        throw value.invalid(
                "'" + value.text() + "' is not a pattern of a date",
                "Write, for example, dd/MM/yyyy, M/d/yy or 'dd.MM.yyyy[ HH:mm:ss]'.");
    }
}
