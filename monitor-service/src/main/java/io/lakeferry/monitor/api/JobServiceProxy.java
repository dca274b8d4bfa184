package io.lakeferry.monitor.api;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.monitor.MonitorSettings;
import io.lakeferry.server.http.ProblemDetails;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;

/** Where the services run apart, passes job-service's part of the API on, so that browsers and programs need one address. */
@Singleton
class JobServiceProxy {
    private static final String PATHS = "/api/(connections|jobs|runs|workers|openapi)(/.*)?";
    private static final List<String> REQUEST_HEADERS =
            List.of("Accept", "Authorization", "Cookie", "Content-Length", "Content-Type", "If-Match", "X-Lakeferry");
    private static final List<String> RESPONSE_HEADERS =
            List.of("Content-Disposition", "Content-Length", "Content-Type", "ETag");
    private static final int MAX_CONNECTIONS = 200;
    private static final int CONNECT_TIMEOUT_MS = 5000;
    /** After the sign-in check, and before this service's own resources. */
    private static final int ORDER = 0;

    void register(@Observes Router router, Vertx vertx, MonitorSettings settings) {
        settings.jobUrl().ifPresent(url -> {
            HttpClient client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
            router.routeWithRegex(PATHS).order(ORDER).handler(context -> forward(client, url, context));
        });
    }

    private static void forward(HttpClient client, URI jobService, RoutingContext context) {
        HttpServerRequest request = context.request().pause();
        RequestOptions options = new RequestOptions()
                .setMethod(request.method())
                .setAbsoluteURI(jobService.toString())
                .setURI(context.normalizedPath() + (request.query() == null ? "" : "?" + request.query()))
                .setConnectTimeout(CONNECT_TIMEOUT_MS);
        REQUEST_HEADERS.stream()
                .filter(request.headers()::contains)
                .forEach(name -> options.putHeader(name, request.getHeader(name)));
        boolean hasBody = request.headers().contains("Content-Length")
                || request.headers().contains("Transfer-Encoding");
        var unused = client.request(options)
                .compose(outgoing ->
                        hasBody ? outgoing.send(request) : outgoing.send().andThen(sent -> request.resume()))
                .compose(reply -> {
                    RESPONSE_HEADERS.stream()
                            .filter(reply.headers()::contains)
                            .forEach(name -> context.response().putHeader(name, reply.getHeader(name)));
                    return reply.body()
                            .compose(body -> context.response()
                                    .setStatusCode(reply.statusCode())
                                    .end(body));
                })
                .onFailure(failure -> {
                    if (!context.response().headWritten()) {
                        ProblemDetails.of(ErrorCode.SERVER_UNAVAILABLE.problem(
                                        "monitor-service cannot reach job-service",
                                        "Check that it runs, and LAKEFERRY_MONITOR_JOB_URL."))
                                .send(context);
                        request.resume();
                    }
                });
    }
}
