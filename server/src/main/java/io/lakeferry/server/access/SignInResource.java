package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.messaging.Secrets;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The browser's way through the identity provider. */
@Path("/sign-in")
public class SignInResource {
    public record Options(boolean oidc) {}

    private static final String ATTEMPT_COOKIE = "lakeferry_sign_in";
    private static final Duration ATTEMPT_LIFE = Duration.ofMinutes(10);

    private final IdentityProvider provider;
    private final Authentication authentication;
    private final Secrets secrets;

    @Inject
    SignInResource(IdentityProvider provider, Authentication authentication, Secrets secrets) {
        this.provider = provider;
        this.authentication = authentication;
        this.secrets = secrets;
    }

    @GET
    @Path("options")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(hidden = true)
    public Options options() {
        return new Options(provider.isConfigured());
    }

    @GET
    @Path("start")
    @Operation(hidden = true)
    public Response start(@Context RoutingContext context) {
        OidcClient.Attempt attempt = OidcClient.Attempt.fresh();
        // Lax, as the browser comes back from another site.
        authentication.setCookie(context, ATTEMPT_COOKIE, secrets.encrypt(attempt), ATTEMPT_LIFE, CookieSameSite.LAX);
        return Response.seeOther(provider.client().authorizationUri(attempt)).build();
    }

    @GET
    @Path("callback")
    @Operation(hidden = true)
    public Response finish(
            @RestQuery @Nullable String code, @RestQuery @Nullable String state, @Context RoutingContext context) {
        OidcClient.Attempt attempt = Optional.ofNullable(context.request().getCookie(ATTEMPT_COOKIE))
                .flatMap(cookie -> secrets.decrypt(cookie.getValue(), OidcClient.Attempt.class))
                .filter(started -> state != null && state.equals(started.state()))
                .orElse(null);
        if (attempt == null || code == null || code.isBlank()) {
            throw ErrorCode.NOT_SIGNED_IN.exception(
                    "the sign-in was declined, took too long or began in another browser",
                    "Open the dashboard, and sign in again.");
        }
        authentication.setCookie(context, ATTEMPT_COOKIE, "", Duration.ZERO, CookieSameSite.LAX);
        authentication.openSession(provider.client().redeem(code, attempt), context);
        return Response.status(Response.Status.SEE_OTHER)
                .header("Location", "/")
                .build();
    }
}
