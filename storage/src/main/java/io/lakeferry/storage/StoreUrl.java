package io.lakeferry.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The url of a store, taken apart.
 *
 * @param scheme in small letters; empty for a local path
 * @param location the url without its options
 */
public record StoreUrl(String scheme, String location, Map<String, String> options) {
    public static final String FORMAT = "format";

    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):");

    /** A local folder may have a question mark in its name. */
    private static final Pattern LOCAL_OPTIONS = Pattern.compile("\\?(?:[^?/]*&)?" + FORMAT + "=");

    private static final Pattern REMOTE_OPTIONS = Pattern.compile("\\?");

    static String schemeOf(String url) {
        Matcher scheme = SCHEME.matcher(url);
        return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
    }

    public static StoreUrl parse(String url) {
        String scheme = schemeOf(url);
        Matcher query = (scheme.isEmpty() || scheme.equals("file") ? LOCAL_OPTIONS : REMOTE_OPTIONS).matcher(url);
        if (!query.find()) {
            return new StoreUrl(scheme, url, Map.of());
        }
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : url.substring(query.start() + 1).split("&", -1)) {
            String[] parts = option.split("=", 2);
            if (parts.length < 2 || options.put(parts[0], unescape(parts[1])) != null) {
                throw invalid("an option of the url has no value, or is given twice", "Write ?name=value&other=value.");
            }
        }
        return new StoreUrl(scheme, url.substring(0, query.start()), options);
    }

    public static String unescape(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("the url has a % that starts no escape", "Write it as %25.");
        }
    }

    public static String escape(String path) {
        return URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    /** The path of a url as a store's root: unescaped, and without slashes at its ends. */
    public static String root(String path) {
        List<String> parts = Stream.of(unescape(path).split("/", -1))
                .filter(part -> !part.isEmpty())
                .toList();
        if (parts.contains("..") || parts.contains(".")) {
            throw invalid("the url's path holds . or ..", "Spell the path out.");
        }
        return String.join("/", parts);
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    /** In any letter case; returned as the list spells it. */
    public Optional<String> choice(String name, List<String> choices) {
        return option(name)
                .map(typed -> choices.stream()
                        .filter(typed::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> invalid(
                                "the url's " + name + " has an unknown value",
                                "Use " + String.join(" or ", choices) + ".")));
    }

    /** A server, as {@code http://} or {@code https://} and an address. */
    public Optional<URI> address(String name) {
        return option(name).map(typed -> {
            if (!typed.matches("https?://([A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:]+])(:\\d{1,5})?(/[\\w./-]*)?")) {
                throw invalid(
                        "the url's " + name + " is not an address",
                        "Write, for example, " + name + "=https://host:9000.");
            }
            return URI.create(typed.replaceFirst("/+$", ""));
        });
    }

    public StoreUrl without(List<String> names) {
        Map<String, String> rest = new LinkedHashMap<>(options);
        rest.keySet().removeAll(names);
        return new StoreUrl(scheme, location, rest);
    }

    public void requireOnly(List<String> known) {
        without(known).options().keySet().stream().findFirst().ifPresent(name -> {
            throw options.containsKey("sig")
                    ? invalid("the url holds a SAS token", "Give it as the password.")
                    : invalid(
                            "the url has the unknown option '" + name + "'",
                            known.isEmpty()
                                    ? "Remove it."
                                    : "This store's options are " + String.join(", ", known) + ".");
        });
    }

    public static LakeferryException invalid(String cause, String remedy) {
        return ErrorCode.INVALID_JOB.exception(cause, remedy);
    }

    /** Options may hold secrets. */
    @Override
    public String toString() {
        return location;
    }
}
