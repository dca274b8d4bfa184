package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The OpenID Connect provider, if there is one. It is first asked when someone signs in, so its outage stops no start. */
@Singleton
class IdentityProvider {
    private final AccessSettings settings;
    private @Nullable OidcClient client;

    @Inject
    IdentityProvider(AccessSettings settings) {
        this.settings = settings;
        settings.oidcIssuer().ifPresent(issuer -> {
            if (settings.oidcClientId().isEmpty()
                    || !issuer.matches("https://.+|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?(/.*)?")) {
                throw ErrorCode.INVALID_SETTING.exception(
                        "OpenID Connect needs an https issuer and a client",
                        "Set LAKEFERRY_ACCESS_OIDC_ISSUER and LAKEFERRY_ACCESS_OIDC_CLIENT_ID.");
            }
        });
    }

    boolean isConfigured() {
        return settings.oidcIssuer().isPresent();
    }

    Optional<Caller> callerOf(String accessToken) {
        return isConfigured() && accessToken.contains(".") ? client().callerOf(accessToken) : Optional.empty();
    }

    synchronized OidcClient client() {
        if (!isConfigured()) {
            throw ErrorCode.NOT_FOUND.exception("this server has no identity provider", "Sign in with a token.");
        }
        if (client == null) {
            client = OidcClient.discover(settings);
        }
        return client;
    }
}
