package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes Delta tables under a local folder. */
public final class DeltaConnector implements DestinationConnector {
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:");
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//(?=/))?");

    @Override
    public boolean accepts(String url) {
        return url.startsWith("file:") || !SCHEME.matcher(url).lookingAt();
    }

    @Override
    public Destination open(Endpoint resolved) {
        String url = resolved.url();
        try {
            String path = url.startsWith("file:")
                    ? URLDecoder.decode(
                            FILE_SCHEME.matcher(url).replaceFirst("").replace("+", "%2B"), UTF_8)
                    : url.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home")));
            if (path.isBlank() || path.startsWith("//")) {
                throw new IllegalArgumentException("it names no local folder");
            }
            return new DeltaDestination(
                    new Folder(Path.of(resolved.baseDirectory()).resolve(path).normalize()));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_JOB.exception(
                    "'" + resolved.displayUrl() + "' is not a usable folder: " + e.getMessage(),
                    "Give a path such as ./lake.");
        }
    }
}
