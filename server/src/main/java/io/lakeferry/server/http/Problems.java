package io.lakeferry.server.http;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.messaging.Worker;
import io.lakeferry.server.access.Caller;
import io.lakeferry.server.database.DatabaseUnavailableException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns every failure of a request into problem+json. */
public class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);

    public static Problem explain(Throwable failure) {
        if (failure instanceof DatabaseUnavailableException) {
            LOG.warn("Cannot use the state database: " + failure.getMessage());
            return ErrorCode.SERVER_UNAVAILABLE.problem(
                    "the server cannot reach its state database", "Try again shortly.");
        }
        return Worker.explain(failure);
    }

    @ServerExceptionMapper
    Response anyFailure(Exception failure, RoutingContext context) {
        ProblemDetails details = failure instanceof WebApplicationException refused
                ? refusal(refused.getResponse().getStatus())
                : ProblemDetails.of(Caller.find(context)
                        .map(caller -> caller.shown(explain(failure)))
                        .orElseGet(() -> explain(failure).withDetail(null)));
        return Response.status(details.status())
                .type(ProblemDetails.MEDIA_TYPE)
                .entity(Json.toBytes(details))
                .build();
    }

    private static ProblemDetails refusal(int status) {
        return ProblemDetails.of(
                (status == 404 ? ErrorCode.NOT_FOUND : ErrorCode.INVALID_COMMAND)
                        .problem(
                                "the API has no such path, method or media type",
                                "See /api/openapi; a JSON body needs Content-Type: application/json."),
                status);
    }
}
