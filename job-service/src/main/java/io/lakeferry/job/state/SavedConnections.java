package io.lakeferry.job.state;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.NamedConnection;
import io.lakeferry.core.value.ValueText;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.server.database.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connections that admins have defined. Passwords and tokens are stored encrypted. */
public final class SavedConnections {
    /** @param password and {@code accessToken} encrypted */
    public record Stored(
            String name,
            String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable String accessToken,
            @Nullable String pool) {}

    private final Sql sql;
    private final Secrets secrets;

    SavedConnections(Sql sql, Secrets secrets) {
        this.sql = sql;
        this.secrets = secrets;
    }

    public List<Stored> all() {
        return sql.list("SELECT document FROM saved_connection ORDER BY name", Sql.document(Stored.class));
    }

    public Optional<Stored> findStored(String name) {
        return sql.first("SELECT document FROM saved_connection WHERE name = ?", Sql.document(Stored.class), name);
    }

    public Optional<NamedConnection> find(String name) {
        return findStored(name)
                .map(stored -> new NamedConnection(
                        name,
                        new Endpoint(
                                "connection " + name,
                                stored.url(),
                                stored.user(),
                                open(name, stored.password()),
                                open(name, stored.accessToken()),
                                "/",
                                0),
                        stored.pool()));
    }

    public NamedConnection get(String name) {
        return find(name).orElseThrow(() -> missing(name));
    }

    private @Nullable String open(String name, @Nullable String encrypted) {
        return encrypted == null
                ? null
                : secrets.decrypt(encrypted, String.class)
                        .orElseThrow(() -> ErrorCode.INVALID_SETTING.exception(
                                "the secret of the connection " + name + " was stored under another key",
                                "Restore LAKEFERRY_SECRET_KEY, or enter the secret again."));
    }

    public void put(Stored connection) {
        sql.save("saved_connection", List.of("document"), List.of("name"), Json.toText(connection), connection.name());
    }

    public void remove(String name) {
        if (sql.update("DELETE FROM saved_connection WHERE name = ?", name) == 0) {
            throw missing(name);
        }
    }

    private static LakeferryException missing(String name) {
        return ErrorCode.NOT_FOUND.exception(
                "there is no connection named " + ValueText.shown(name), "Check its name, or have an admin save it.");
    }
}
