package io.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.JobText;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.server.http.Page;
import io.lakeferry.server.http.ProblemDetails;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Calls a server's API. */
final class ServerClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** Longer than the server waits for a reset. */
    private static final Duration TIMEOUT = Duration.ofMinutes(20);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    private final String server;
    private final String token;

    ServerClient(String server, String token) {
        if (!server.matches("https?://[\\w.\\[\\]:-]+(/[\\w./-]*)?")
                || URI.create(server).getHost() == null) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "--server is not an address", "Give one such as http://localhost:8080.");
        }
        if (!token.matches("[!-~]+")) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "there is no usable token for " + server,
                    "Export LAKEFERRY_TOKEN, or name a file with --token-file. Admins make tokens in the dashboard.");
        }
        this.server = server.replaceFirst("/$", "");
        this.token = token;
    }

    /** For a name in a path or a query. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    <T> T get(String path, Class<T> type) {
        return parse(send("GET", path, "", Map.of()), type);
    }

    /** The items of a page. */
    <T> List<T> list(String path, Class<T[]> type) {
        return List.of(Json.parse(Json.toBytes(get(path, Page.class).items()), type));
    }

    <T> T call(String method, String path, Object body, Class<T> type) {
        return parse(send(method, path, Json.toText(body), Map.of("Content-Type", "application/json")), type);
    }

    SavedJobs.SavedJob putJob(JobText job, int basis) {
        return parse(
                send(
                        "PUT",
                        "/jobs/" + encode(job.name()),
                        job.text(),
                        Map.of("Content-Type", "application/yaml", "If-Match", "\"" + basis + "\"")),
                SavedJobs.SavedJob.class);
    }

    private HttpResponse<byte[]> send(String method, String path, String body, Map<String, String> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + "/api" + path))
                .timeout(TIMEOUT)
                .header("Authorization", "Bearer " + token)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw unavailable("cannot reach " + server + ": " + requireNonNullElse(e.getMessage(), "nothing answers"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("the request to " + server + " was interrupted");
        }
    }

    private <T> T parse(HttpResponse<byte[]> response, Class<T> type) {
        String media = response.headers().firstValue("Content-Type").orElse("");
        if (media.startsWith(ProblemDetails.MEDIA_TYPE)) {
            throw Json.parse(response.body(), ProblemDetails.class).toProblem().exception();
        }
        if (response.statusCode() / 100 != 2 || !media.startsWith("application/json")) {
            throw unavailable(
                    server + " answered with status " + response.statusCode() + ", and not as Lakeferry does");
        }
        return Json.parse(response.body(), type);
    }

    private static LakeferryException unavailable(String cause) {
        return ErrorCode.SERVER_UNAVAILABLE.exception(cause, "Check --server, and that the server is running.");
    }
}
