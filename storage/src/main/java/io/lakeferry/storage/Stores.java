package io.lakeferry.storage;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.job.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the store that a url names. The libraries of a remote store are loaded only when one is opened. */
public final class Stores {
    /** Where the symbolic links of a local disk may lead. */
    public enum Links {
        WITHIN_ROOT,
        ANYWHERE
    }

    private static final Set<String> SCHEMES = Set.of("", "file", "abfs", "abfss", "s3", "s3a");
    private static final Pattern FILE_SCHEME = Pattern.compile("(?i)^file:(//(?=/))?");

    private Stores() {}

    public static boolean accepts(String url) {
        return SCHEMES.contains(StoreUrl.schemeOf(url));
    }

    /**
     * Does not connect yet.
     *
     * @param url the endpoint's, without the options that are not the store's
     */
    public static Store open(StoreUrl url, Endpoint resolved, Links links) {
        return switch (url.scheme()) {
            case "abfs", "abfss" -> AzureStore.open(url, resolved);
            case "s3", "s3a" -> S3Store.open(url, resolved);
            default -> new LocalStore(localRoot(url, resolved), links);
        };
    }

    private static Path localRoot(StoreUrl url, Endpoint resolved) {
        url.requireOnly(List.of());
        String path = url.scheme().isEmpty()
                ? url.location().replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home")))
                : StoreUrl.unescape(FILE_SCHEME.matcher(url.location()).replaceFirst(""));
        try {
            if (path.isBlank() || path.startsWith("//")) {
                throw new IllegalArgumentException("it names no local folder");
            }
            return requireInsideConnection(
                    Path.of(resolved.baseDirectory()).resolve(path).normalize(), resolved.pathDepth());
        } catch (IllegalArgumentException e) {
            throw StoreUrl.invalid(
                    "'" + resolved.displayUrl() + "' is not a usable folder: " + e.getMessage(),
                    "Give a path such as ./lake.");
        }
    }

    /** A job's own path may not be a link that leaves its connection's folder. */
    private static Path requireInsideConnection(Path folder, int pathDepth) {
        Path connection = folder;
        for (int level = 0; level < pathDepth; level++) {
            connection = requireNonNull(connection.getParent());
        }
        try {
            if (pathDepth == 0 || LocalStore.staysInside(connection, folder)) {
                return folder;
            }
        } catch (IOException e) {
            throw StoreUrl.invalid(
                    "cannot follow the path: " + FileErrors.reason(e), "Check the folder's permissions.");
        }
        throw StoreUrl.invalid(
                "the path leads out of its connection, by a symbolic link",
                "Use a folder inside it, or a connection for the link's target.");
    }
}
