package io.lakeferry.server.access;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.server.http.ProblemDetails;
import io.lakeferry.server.http.Problems;
import io.quarkus.runtime.configuration.MemorySize;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Finds out who sent a request before anything else looks at it. Only the dashboard's empty shell and the sign-in are open. */
@Singleton
class Authentication {
    static final String SESSION_COOKIE = "lakeferry_session";
    static final Problem NOT_SIGNED_IN = ErrorCode.NOT_SIGNED_IN.problem(
            "the request has no valid token or session",
            "Sign in, or send 'Authorization: Bearer TOKEN'; the command line takes it from LAKEFERRY_TOKEN.");

    /** Another site can make a browser send its cookies, but not a header of its choice. */
    private static final String OWN_PAGE_HEADER = "X-Lakeferry";

    private static final Pattern OPEN = Pattern.compile("/|/(assets|_static|sign-in)/[\\w./-]+");
    private static final String BEARER = "Bearer ";
    /** After the security headers, and before the body is read. */
    private static final int PRIORITY = 50;

    private final Tokens tokens;
    private final IdentityProvider provider;
    private final AccessSettings settings;
    private final long maxBodyBytes;

    @Inject
    Authentication(
            Tokens tokens,
            IdentityProvider provider,
            AccessSettings settings,
            @ConfigProperty(name = "quarkus.http.limits.max-body-size") MemorySize maxBody) {
        this.tokens = tokens;
        this.provider = provider;
        this.settings = settings;
        this.maxBodyBytes = maxBody.asLongValue();
    }

    void register(@Observes Filters filters) {
        filters.register(this::filter, PRIORITY);
    }

    private void filter(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (isSafe(request) && OPEN.matcher(context.normalizedPath()).matches()) {
            context.next();
            return;
        }
        String length = request.getHeader("Content-Length");
        if (length != null && Long.parseLong(length) > maxBodyBytes) {
            ProblemDetails.of(
                            ErrorCode.LIMIT_EXCEEDED.problem(
                                    "the request has more than " + (maxBodyBytes >> 20) + " MiB",
                                    "Divide the job, or use wildcards."),
                            413)
                    .send(context);
            request.resume();
            return;
        }
        request.pause();
        var unused = context.vertx()
                .executeBlocking(() -> identify(request), false)
                .onComplete(result -> {
                    if (result.succeeded()) {
                        result.result().attachTo(context);
                        context.next();
                    } else {
                        ProblemDetails.of(Problems.explain(result.cause()).withDetail(null))
                                .send(context);
                        request.resume();
                    }
                });
    }

    private static boolean isSafe(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    private Caller identify(HttpServerRequest request) {
        String header = requireNonNullElse(request.getHeader("Authorization"), "");
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            String secret = header.substring(BEARER.length()).strip();
            return tokens.find(secret, false)
                    .or(() -> provider.callerOf(secret))
                    .orElseThrow(NOT_SIGNED_IN::exception);
        }
        Caller caller = Optional.ofNullable(request.getCookie(SESSION_COOKIE))
                .flatMap(cookie -> tokens.find(cookie.getValue(), true))
                .orElseThrow(NOT_SIGNED_IN::exception);
        if (!isSafe(request) && request.getHeader(OWN_PAGE_HEADER) == null) {
            throw ErrorCode.NOT_ALLOWED.exception(
                    "a change that relies on the session's cookie must come from the dashboard",
                    "Send a bearer token.");
        }
        return caller;
    }

    void openSession(Caller caller, RoutingContext context) {
        setCookie(context, SESSION_COOKIE, tokens.openSession(caller), Tokens.SESSION_LIFE, CookieSameSite.STRICT);
    }

    void setCookie(RoutingContext context, String name, String value, Duration life, CookieSameSite sameSite) {
        context.response()
                .addCookie(Cookie.cookie(name, value)
                        .setPath("/")
                        .setHttpOnly(true)
                        .setSameSite(sameSite)
                        .setMaxAge(life.toSeconds())
                        .setSecure(context.request().isSSL() || settings.url().startsWith("https:")));
    }
}
