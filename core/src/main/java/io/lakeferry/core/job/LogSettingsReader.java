package io.lakeferry.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Json;
import java.math.BigInteger;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a job's {@code cdc}. */
final class LogSettingsReader {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}) ?([mgt])b");
    private static final Pattern DATABASE = Pattern.compile("(?i);\\s*database(?:Name)?\\s*=([^;]*)");

    private LogSettingsReader() {}

    static LogSettings read(Optional<YamlValue> value, String job, Endpoint destination) {
        Map<String, YamlValue> given = value.map(
                        found -> found.fields(List.of("method", "publication", "slot", "maxRetainedLog"))
                                .values())
                .orElse(Map.of());
        Function<String, Optional<YamlValue>> key = name -> Optional.ofNullable(given.get(name));
        return new LogSettings(
                Json.digest(List.of(job, place(destination))),
                key.apply("method")
                        .map(method -> method.choice(LogSettings.Method.class))
                        .orElse(LogSettings.Method.LOG),
                key.apply("publication").map(LogSettingsReader::plainName).orElse(LogSettings.DEFAULT_PUBLICATION),
                key.apply("slot").map(LogSettingsReader::plainName).orElse(null),
                key.apply("maxRetainedLog")
                        .map(LogSettingsReader::bytes)
                        .orElse(LogSettings.DEFAULT_MAX_RETAINED_BYTES));
    }

    /** Credentials and options may change. */
    private static String place(Endpoint destination) {
        String url = destination.displayUrl();
        if (!url.contains(":") && !url.startsWith("~")) {
            return URI.create("/")
                    .resolve(escaped(url.startsWith("/") ? url : destination.baseDirectory() + "/" + url))
                    .normalize()
                    .toString()
                    .replaceFirst("/$", "");
        }
        return url
                + DATABASE.matcher(destination.url())
                        .results()
                        .map(found -> found.group(1))
                        .collect(joining());
    }

    private static String escaped(String path) {
        return URLEncoder.encode(path, UTF_8).replace("%2F", "/").replaceAll("/+", "/");
    }

    private static String plainName(YamlValue value) {
        String name = value.text().strip();
        if (!name.matches("[a-z0-9_]{1,63}")) {
            throw value.invalid(
                    "'" + name + "' is not a usable name", "Use up to 63 small letters, digits and underscores.");
        }
        return name;
    }

    private static long bytes(YamlValue value) {
        Matcher parts = SIZE.matcher(value.text().strip());
        if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
            throw value.invalid(
                    "'" + value.text() + "' is not a size", "Write a whole number and a unit: 500MB, 10GB or 1TB.");
        }
        int power = 2 + "mgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT));
        return Long.parseLong(parts.group(1))
                * BigInteger.valueOf(1000).pow(power).longValueExact();
    }
}
