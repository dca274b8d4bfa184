package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.NamedConnection;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.QueryValues;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

@Path("/api/tokens")
@Produces(MediaType.APPLICATION_JSON)
@Requires(AccessRole.ADMIN)
public class TokenResource {
    /** @param expires null for never */
    public record NewToken(
            @Nullable String name,
            @Nullable AccessRole role,
            @Nullable Instant expires) {}

    private final Tokens tokens;

    @Inject
    TokenResource(Tokens tokens) {
        this.tokens = tokens;
    }

    @GET
    @Operation(summary = "List the API tokens")
    public Page<Tokens.Token> list() {
        return Page.whole(tokens.all());
    }

    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @ResponseStatus(201)
    @Operation(summary = "Make a token; only this reply has its secret")
    public Tokens.Token create(@Nullable NewToken wanted) {
        if (wanted == null
                || wanted.name() == null
                || wanted.role() == null
                || !NamedConnection.isUsableName(wanted.name())) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "a token needs a name and a role", "Send {\"name\": \"nightly\", \"role\": \"operator\"}.");
        }
        if (wanted.expires() != null
                && (wanted.expires().isBefore(Instant.now())
                        || wanted.expires().isAfter(Instant.now().plus(Duration.ofDays(36_500))))) {
            throw QueryValues.invalid("expires", "Give a time to come, such as 2030-01-01T00:00:00Z, or leave it out.");
        }
        return tokens.create(wanted.name(), wanted.role(), wanted.expires());
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Revoke a token, and the sessions that it opened")
    public void revoke(String id) {
        if (!tokens.remove(id, false)) {
            throw ErrorCode.NOT_FOUND.exception("there is no such token", "List them at /api/tokens.");
        }
    }
}
