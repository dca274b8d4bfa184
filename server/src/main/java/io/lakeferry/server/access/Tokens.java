package io.lakeferry.server.access;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Json;
import io.lakeferry.server.database.Sql;
import io.lakeferry.server.database.StateDatabase;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** API tokens and browsers' sessions. Only a digest of each secret is stored. */
@Singleton
public class Tokens {
    /** @param secret only in the reply that makes the token */
    public record Token(
            String id,
            String name,
            AccessRole role,
            Instant created,
            @Nullable Instant expires,
            @Nullable String secret) {}

    static final Duration SESSION_LIFE = Duration.ofHours(12);

    private static final String FROM_SETTING = "setting";
    private static final String VALID = "(expires IS NULL OR expires > ?)";
    private static final int SECRET_BYTES = 32;

    private final SecureRandom random = new SecureRandom();
    private final StateDatabase database;

    @Inject
    Tokens(StateDatabase database) {
        this.database = database;
    }

    Optional<Caller> find(String secret, boolean session) {
        return database.call(sql -> sql.first(
                "SELECT name, access_role, id FROM token WHERE digest = ? AND is_session = ? AND " + VALID,
                row -> new Caller(row.getString(1), AccessRole.valueOf(row.getString(2)), row.getString(3)),
                digest(secret),
                session,
                Instant.now()));
    }

    List<Token> all() {
        return database.call(sql -> sql.list(
                "SELECT id, name, access_role, created, expires FROM token WHERE NOT is_session ORDER BY created",
                row -> new Token(
                        row.getString(1),
                        row.getString(2),
                        AccessRole.valueOf(row.getString(3)),
                        requireNonNull(Sql.instant(row, 4)),
                        Sql.instant(row, 5),
                        null)));
    }

    Token create(String name, AccessRole role, @Nullable Instant expires) {
        return database.call(sql -> add(sql, fresh(name, role, expires), false, null));
    }

    /** Returns its secret. */
    String openSession(Caller caller) {
        return database.call(sql -> {
            Instant now = Instant.now();
            sql.update("DELETE FROM token WHERE is_session AND expires < ?", now);
            Instant expires = caller.tokenId() == null
                    ? now.plus(SESSION_LIFE)
                    : sql.first(
                                    "SELECT expires FROM token WHERE id = ? AND expires < ?",
                                    row -> requireNonNull(Sql.instant(row, 1)),
                                    caller.tokenId(),
                                    now.plus(SESSION_LIFE))
                            .orElse(now.plus(SESSION_LIFE));
            return requireNonNull(add(sql, fresh(caller.name(), caller.role(), expires), true, caller.tokenId())
                    .secret());
        });
    }

    boolean remove(String id, boolean session) {
        return database.call(sql -> sql.update("DELETE FROM token WHERE id = ? AND is_session = ?", id, session) > 0);
    }

    /** Returns the secret of a new token, if admins had none. */
    Optional<String> ensureAdmin(Optional<String> setting) {
        return database.call(sql -> {
            // Replicas may start together.
            sql.number("SELECT id FROM monitor FOR UPDATE");
            sql.update(
                    "DELETE FROM token WHERE id = ? AND digest <> ?",
                    FROM_SETTING,
                    setting.map(Tokens::digest).orElse(""));
            if (setting.isPresent()
                    && sql.number("SELECT count(*) FROM token WHERE digest = ?", digest(setting.get())) == 0) {
                add(
                        sql,
                        new Token(FROM_SETTING, "admin", AccessRole.ADMIN, Instant.now(), null, setting.get()),
                        false,
                        null);
            }
            boolean exists = sql.number(
                            "SELECT count(*) FROM token WHERE access_role = ? AND NOT is_session AND " + VALID,
                            AccessRole.ADMIN,
                            Instant.now())
                    > 0;
            return exists
                    ? Optional.empty()
                    : Optional.ofNullable(add(sql, fresh("admin", AccessRole.ADMIN, null), false, null)
                            .secret());
        });
    }

    private Token fresh(String name, AccessRole role, @Nullable Instant expires) {
        byte[] secret = new byte[SECRET_BYTES];
        random.nextBytes(secret);
        return new Token(
                UUID.randomUUID().toString(),
                name,
                role,
                Instant.now(),
                expires,
                "lf_" + Base64.getUrlEncoder().withoutPadding().encodeToString(secret));
    }

    private static Token add(Sql sql, Token token, boolean session, @Nullable String parent) {
        sql.update(
                "INSERT INTO token (id, digest, name, access_role, is_session, parent, created, expires) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                token.id(),
                digest(requireNonNull(token.secret())),
                token.name(),
                token.role(),
                session,
                parent,
                token.created(),
                token.expires());
        return token;
    }

    private static String digest(String secret) {
        return Json.digest(secret);
    }
}
