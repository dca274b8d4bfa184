package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.job.api.ConnectionInput;
import io.restassured.RestAssured;
import io.restassured.config.EncoderConfig;
import io.restassured.filter.FilterContext;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.FilterableRequestSpecification;
import io.restassured.specification.FilterableResponseSpecification;
import io.restassured.specification.RequestSpecification;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;

/** A server's API, for the holder of one token. */
record Api(String url, String token) {
    RequestSpecification anonymous() {
        return RestAssured.given()
                .filter(Api::inPlainLocale)
                .baseUri(url)
                .contentType(ContentType.JSON)
                .config(RestAssured.config()
                        .encoderConfig(EncoderConfig.encoderConfig().defaultContentCharset(UTF_8)));
    }

    /** Under the tests' Turkish locale the library does not find its own handler for a status of 400 or more. */
    private static Response inPlainLocale(
            FilterableRequestSpecification request, FilterableResponseSpecification response, FilterContext context) {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.ROOT);
        try {
            return context.next(request, response);
        } finally {
            Locale.setDefault(before);
        }
    }

    RequestSpecification request() {
        return anonymous().header("Authorization", "Bearer " + token);
    }

    ValidatableResponse get(String path, Object... values) {
        return request().get("/api" + path, values).then();
    }

    ValidatableResponse send(String method, Object body, String path, Object... values) {
        return request()
                .body(Json.toBytes(body))
                .request(method, "/api" + path, values)
                .then();
    }

    Api as(String role) {
        return new Api(
                url,
                send("POST", Map.of("name", "a " + role, "role", role), "/tokens")
                        .statusCode(201)
                        .extract()
                        .path("secret"));
    }

    void saveConnection(String name, Endpoint endpoint) {
        send(
                        "PUT",
                        new ConnectionInput(endpoint.url(), endpoint.user(), endpoint.password(), null, null),
                        "/connections/{name}",
                        name)
                .statusCode(200);
    }

    /** @param basis 0 for a new job */
    ValidatableResponse putJob(String name, int basis, String yaml) {
        return request()
                .contentType("application/yaml")
                .header("If-Match", "\"" + basis + "\"")
                .body(yaml.getBytes(UTF_8))
                .put("/api/jobs/{name}", name)
                .then();
    }

    String start(String job) {
        return send("POST", Map.of("job", job), "/runs")
                .statusCode(202)
                .extract()
                .path("id");
    }

    RunReport awaitEnd(String id) {
        return await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .until(
                        () -> Json.parse(
                                get("/runs/{id}?waitMs=5000", id)
                                        .statusCode(200)
                                        .extract()
                                        .asByteArray(),
                                RunReport.class),
                        run -> run.status().isFinal());
    }

    RunReport run(String job) {
        return awaitEnd(start(job));
    }

    static void eventually(ThrowingRunnable check) {
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).untilAsserted(check);
    }
}
