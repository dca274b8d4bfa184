package io.lakeferry.job.api;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.job.state.SavedConnections;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.server.http.QueryValues;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection as an admin sends it. A secret that is left out stays; an empty one is removed. */
public record ConnectionInput(
        @Nullable String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String accessToken,
        @Nullable String pool) {
    static final ConnectionInput EMPTY = new ConnectionInput(null, null, null, null, null);

    private static final int MAX_CHARACTERS = 20_000;

    /** A stored secret never follows its connection to another address or to other workers. */
    SavedConnections.Stored over(String name, Optional<SavedConnections.Stored> before, Secrets secrets) {
        String address = requireNonNullElse(url, "").strip();
        check(address);
        String workers = pool == null || pool.isBlank() ? null : pool.strip();
        Optional<SavedConnections.Stored> same =
                before.filter(stored -> stored.url().equals(address) && Objects.equals(stored.pool(), workers));
        return new SavedConnections.Stored(
                name,
                address,
                QueryValues.text(user),
                secret(password, same.map(SavedConnections.Stored::password), secrets),
                secret(accessToken, same.map(SavedConnections.Stored::accessToken), secrets),
                workers);
    }

    private static @Nullable String secret(@Nullable String given, Optional<String> stored, Secrets secrets) {
        return given == null ? stored.orElse(null) : given.isEmpty() ? null : secrets.encrypt(given);
    }

    private void check(String address) {
        List<String> values = Stream.of(url, user, password, accessToken, pool)
                .filter(Objects::nonNull)
                .toList();
        if (values.stream().anyMatch(value -> value.length() > MAX_CHARACTERS || Endpoint.isVagueReference(value))) {
            throw ErrorCode.INVALID_JOB.exception(
                    "a value is too long, or is a reference that does not say where to look",
                    "Use at most 20,000 characters, and ${env:NAME} or ${file:PATH}.");
        }
        if (!isAbsolute(address)) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the connection's url is missing, or is a relative path",
                    "Give a JDBC URL, or a folder from its root on, as the workers see it.");
        }
        if (new Endpoint("", address, null, null, "/").hasSecretInUrl()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the url holds a secret, and is shown to every admin",
                    "Move it to password or accessToken, or put ${env:NAME} in its place.");
        }
    }

    /** A server has no folder for a relative path to start at. */
    public static boolean isAbsolute(String url) {
        return url.matches("(?s)(/|\\$\\{|[A-Za-z][\\w+.-]*:).*");
    }
}
