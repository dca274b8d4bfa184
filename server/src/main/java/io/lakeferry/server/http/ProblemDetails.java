package io.lakeferry.server.http;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/**
 * An error of the API, as application/problem+json (RFC 9457).
 *
 * @param detail the cause
 * @param values the row that it is about; for admins only
 */
public record ProblemDetails(
        String title,
        int status,
        ErrorCode code,
        String place,
        String detail,
        String remedy,
        @Nullable String values) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static ProblemDetails of(Problem problem, int status) {
        return new ProblemDetails(
                HttpResponseStatus.valueOf(status).reasonPhrase(),
                status,
                problem.code(),
                problem.place(),
                problem.cause(),
                problem.remedy(),
                problem.detail());
    }

    public static ProblemDetails of(Problem problem) {
        return of(
                problem,
                switch (problem.code()) {
                    case INVALID_JOB, INVALID_COMMAND -> 400;
                    case NOT_SIGNED_IN -> 401;
                    case NOT_ALLOWED -> 403;
                    case NOT_FOUND -> 404;
                    case CONFLICT -> 409;
                    case INTERNAL, INVALID_SETTING -> 500;
                    case SERVER_UNAVAILABLE -> 503;
                    case TIMED_OUT -> 504;
                    default -> 422;
                });
    }

    public Problem toProblem() {
        return new Problem(code, place, detail, remedy, values);
    }

    /** For a request that has not reached a resource. */
    public void send(RoutingContext context) {
        if (status == 401) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
        }
        var unused = context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", MEDIA_TYPE)
                .end(Json.toText(this));
    }
}
