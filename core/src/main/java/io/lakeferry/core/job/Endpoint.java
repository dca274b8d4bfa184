package io.lakeferry.core.job;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source or destination as the job file gives it. References such as <code>${env:NAME}</code> stay unresolved until
 * {@link #resolve} runs on the worker that connects, so no other service needs the secret.
 *
 * @param place file and line, for messages
 * @param baseDirectory where relative paths start
 * @param pathDepth how many of the url's last folders a job has added to those of its connection
 */
public record Endpoint(
        String place,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String accessToken,
        String baseDirectory,
        int pathDepth) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^}]+)}");
    private static final Pattern SECRET_OPTION =
            Pattern.compile("(?i)(?:password|pwd|secret|token|sig)\\s*=\\s*(\\{(?:[^}]|}})*}|[^&;]+)");
    /** The password may hold any character, but does not look like a port. */
    private static final Pattern USER_AND_PASSWORD = Pattern.compile("(?<=//)[^/:@;?\\[]*:(?!\\d+[/?;,])(.+)@");

    private static final String HIDDEN = "***";

    public Endpoint(String place, String url, @Nullable String user, @Nullable String password, String baseDirectory) {
        this(place, url, user, password, null, baseDirectory, 0);
    }

    public Endpoint resolve() {
        return new Endpoint(
                place,
                substitute(url),
                user == null ? null : substitute(user),
                password == null ? null : substitute(password),
                accessToken == null ? null : substitute(accessToken),
                baseDirectory,
                pathDepth);
    }

    private String substitute(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(
                        reference.group(1).equals("env")
                                ? variable(reference.group(2))
                                : secretFile(baseDirectory, reference.group(2))));
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the environment variable " + name + " is not set", "Export it where Lakeferry runs.");
        }
        return value;
    }

    public static String secretFile(String baseDirectory, String name) {
        try {
            // Editors and `echo` end the file with a line break, and Notepad starts it with a byte-order mark.
            return Files.readString(Path.of(baseDirectory).resolve(name)).replaceAll("\\A\uFEFF|[\r\n]+\\z", "");
        } catch (IOException | InvalidPathException e) {
            throw ErrorCode.INVALID_JOB.exception(
                    "cannot read the secret file " + name + ": " + FileErrors.reason(e),
                    "Give the path of a UTF-8 file that Lakeferry may read.");
        }
    }

    /** Such as <code>${NAME}</code>, which would otherwise be taken for the password itself. */
    public static boolean isVagueReference(String text) {
        return text.matches("\\$\\{(?!env:|file:)[\\w:]*}.*");
    }

    public static boolean isReference(String text) {
        return REFERENCE.matcher(text).matches();
    }

    /** Whether the URL spells out a password, token or signature. */
    public boolean hasSecretInUrl() {
        String masked = REFERENCE.matcher(url).replaceAll(HIDDEN);
        return Stream.of(SECRET_OPTION, USER_AND_PASSWORD)
                .flatMap(pattern -> pattern.matcher(masked).results())
                .anyMatch(secret -> !secret.group(1).equals(HIDDEN));
    }

    /** The URL without credentials and options. */
    public String displayUrl() {
        return USER_AND_PASSWORD.matcher(url).replaceFirst("").replaceFirst("(?s)[?;].*", "");
    }

    /** Removes this endpoint's secrets from text that came from a driver or server. */
    public String redact(String text) {
        String result = text.replace(url, displayUrl());
        for (Pattern pattern : List.of(SECRET_OPTION, USER_AND_PASSWORD)) {
            for (MatchResult secret : pattern.matcher(url).results().toList()) {
                result = hide(result, secret.group(1));
            }
        }
        for (String secret : Arrays.asList(password, accessToken)) {
            result = secret == null || secret.isEmpty() ? result : hide(result, secret);
        }
        return result;
    }

    /** Whole words only: blanking a short password inside other words would garble the text and spell it out. */
    private static String hide(String text, String secret) {
        return text.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", HIDDEN);
    }

    @Override
    public String toString() {
        return displayUrl();
    }
}
