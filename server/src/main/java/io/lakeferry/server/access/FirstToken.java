package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Sees to it that an admin can sign in. */
@Singleton
public class FirstToken {
    private static final int MIN_CHARACTERS = 32;

    private final Tokens tokens;
    private final AccessSettings settings;
    private volatile Optional<String> made = Optional.empty();

    @Inject
    FirstToken(Tokens tokens, AccessSettings settings) {
        this.tokens = tokens;
        this.settings = settings;
    }

    /** One service calls this, at its start. */
    public void ensure() {
        if (settings.adminToken()
                .filter(token -> !token.matches("[\\w~+/=-]{" + MIN_CHARACTERS + ",}"))
                .isPresent()) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "LAKEFERRY_ACCESS_ADMIN_TOKEN is not " + MIN_CHARACTERS + " or more letters and digits",
                    "Use the output of 'openssl rand -hex 32'.");
        }
        made = tokens.ensureAdmin(settings.adminToken());
        if (settings.printLink()) {
            // Not through the log, which may be sent elsewhere.
            made.ifPresent(secret -> System.out.println("Sign in as admin; this link is shown once: " + link(secret)));
        }
    }

    /** The secret, if this start has made it. */
    public Optional<String> made() {
        return made;
    }

    /** Browsers send no fragment, so the secret reaches no proxy's log. */
    public String link(String secret) {
        return settings.url().replaceFirst("/$", "") + "/#token=" + secret;
    }
}
