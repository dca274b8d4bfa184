package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/api/session")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.VIEWER)
public class SessionResource {
    private final Authentication authentication;
    private final Tokens tokens;

    @Inject
    SessionResource(Authentication authentication, Tokens tokens) {
        this.authentication = authentication;
        this.tokens = tokens;
    }

    @GET
    @Operation(summary = "Who is calling")
    public Caller caller(@Context RoutingContext context) {
        return Caller.of(context);
    }

    @POST
    @Operation(summary = "Exchange an API token for a browser's session")
    public Caller open(@Context RoutingContext context) {
        Caller caller = Caller.of(context);
        if (caller.tokenId() == null) {
            throw ErrorCode.NOT_ALLOWED.exception(
                    "a token of the identity provider opens no session", "Sign in through the dashboard.");
        }
        authentication.openSession(caller, context);
        return caller;
    }

    @DELETE
    @Operation(summary = "Sign out")
    public void close(@Context RoutingContext context) {
        Optional.ofNullable(Caller.of(context).tokenId()).ifPresent(id -> tokens.remove(id, true));
        authentication.setCookie(context, Authentication.SESSION_COOKIE, "", Duration.ZERO, CookieSameSite.STRICT);
    }
}
