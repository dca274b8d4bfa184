package io.lakeferry.product;

import static io.lakeferry.product.SharedServer.ADMIN;
import static io.lakeferry.product.SharedServer.DATABASE;
import static io.lakeferry.product.SharedServer.NEIGHBOURS;
import static io.lakeferry.product.SharedServer.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.containsStringIgnoringCase;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.nullValue;

import io.restassured.response.ValidatableResponse;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Who may do what. */
class AccessIT {
    /** All other operations are for viewers if they only read, and else for operators. */
    private static final Map<String, String> ROLES = Map.of(
            "put /api/connections/{name}",
            "admin",
            "delete /api/connections/{name}",
            "admin",
            "post /api/connections/{name}/preview",
            "admin",
            "get /api/tokens",
            "admin",
            "post /api/tokens",
            "admin",
            "delete /api/tokens/{id}",
            "admin",
            "get /api/connections/{name}/tables",
            "operator",
            "post /api/session",
            "viewer",
            "delete /api/session",
            "viewer");

    @Test
    void everyOperationOfTheDescriptionNeedsItsRole() {
        List<String> order = List.of("viewer", "operator", "admin");
        List<Api> callers = order.stream().map(ADMIN::as).toList();
        Map<String, Map<String, Object>> paths =
                ADMIN.get("/openapi?format=json").statusCode(200).extract().path("paths");
        assertThat(paths).containsKeys("/api/jobs/{name}", "/api/statistics", "/metrics");

        paths.forEach((template, operations) -> operations.keySet().forEach(method -> {
            String path = template.replaceAll("\\{\\w+}", "absent");
            String verb = method.toUpperCase(Locale.ROOT);
            int needed = order.indexOf(
                    ROLES.getOrDefault(method + " " + template, method.equals("get") ? "viewer" : "operator"));
            ADMIN.anonymous().request(verb, path).then().statusCode(401).contentType("application/problem+json");
            for (int role = 0; role < order.size(); role++) {
                int status = callers.get(role).request().request(verb, path).statusCode();
                assertThat(status == 403)
                        .as("%s refused %s %s", order.get(role), method, path)
                        .isEqualTo(role < needed);
                assertThat(status).as("%s %s", method, path).isLessThan(500);
            }
        }));
        for (String path : List.of("/api/openapi", "/assets/../api/jobs", "/sign-in/%2e%2e/api/jobs", "//api/jobs")) {
            ADMIN.anonymous().urlEncodingEnabled(false).get(path).then().statusCode(401);
        }
    }

    @Test
    void anOperatorKeepsAnAdminsSqlButWritesNone() {
        Api operator = ADMIN.as("operator");
        ADMIN.saveConnection("other-db", DATABASE.endpoint());
        String yaml = job("sql", "tables:\n- {query: select 1, to: one}\n");
        operator.putJob("sql", 0, yaml).statusCode(403);
        ADMIN.putJob("sql", 0, yaml).statusCode(200);

        operator.putJob("sql", 1, yaml + "- from: more\n").statusCode(200);
        operator.putJob("sql", 2, yaml + "- {from: more, where: 1 = 1}\n").statusCode(403);
        operator.putJob("sql", 2, yaml.replace("select 1", "select 2")).statusCode(403);
        operator.putJob("sql", 2, yaml.replace("connection: db", "connection: other-db"))
                .statusCode(403);
    }

    @Test
    void aSessionChangesNothingFromAnotherSiteAndEndsWithItsToken() {
        Api user = ADMIN.as("operator");
        String cookie = user.send("POST", Map.of(), "/session")
                .header("Set-Cookie", allOf(containsStringIgnoringCase("HttpOnly"), containsString("SameSite=Strict")))
                .extract()
                .cookie("lakeferry_session");

        user.anonymous()
                .cookie("lakeferry_session", cookie)
                .get("/api/jobs")
                .then()
                .statusCode(200);
        user.anonymous()
                .cookie("lakeferry_session", cookie)
                .post("/api/jobs/absent/pause")
                .then()
                .statusCode(403);
        user.anonymous()
                .cookie("lakeferry_session", cookie)
                .header("X-Lakeferry", "1")
                .post("/api/jobs/absent/pause")
                .then()
                .statusCode(404);
        user.anonymous()
                .header("Origin", "http://elsewhere.invalid")
                .header("Access-Control-Request-Method", "POST")
                .options("/api/runs")
                .then()
                .header("Access-Control-Allow-Origin", nullValue());

        ADMIN.send(
                        "DELETE",
                        Map.of(),
                        "/tokens/" + user.get("/session").extract().path("tokenId"))
                .statusCode(204);
        user.get("/jobs").statusCode(401);
        user.anonymous()
                .cookie("lakeferry_session", cookie)
                .get("/api/jobs")
                .then()
                .statusCode(401);
    }

    @Test
    void aTokenExpires() {
        Api brief = new Api(
                ADMIN.url(),
                ADMIN.send(
                                "POST",
                                Map.of(
                                        "name",
                                        "brief",
                                        "role",
                                        "viewer",
                                        "expires",
                                        Instant.now().plusSeconds(2)),
                                "/tokens")
                        .statusCode(201)
                        .extract()
                        .path("secret"));

        Api.eventually(() -> brief.get("/jobs").statusCode(401));
        ADMIN.get("/tokens").body("items.name", hasItem("brief")).body(not(containsString("lf_")));
    }

    @Test
    void onlyTheProvidersOwnTokensForThisServerCount() {
        Function<String, ValidatableResponse> whoIs = token -> new Api(ADMIN.url(), token).get("/session");
        String valid = NEIGHBOURS.token(Map.of());

        whoIs.apply(valid).body("name", is("on-call")).body("role", is("operator"));
        whoIs.apply(NEIGHBOURS.token(Map.of("roles", List.of("lakeferry-viewer", "lakeferry-admin"))))
                .body("role", is("admin"));
        whoIs.apply(NEIGHBOURS.token(Map.of("roles", List.of("admin")))).statusCode(403);
        whoIs.apply(NEIGHBOURS.token(Map.of("aud", "another"))).statusCode(401);
        whoIs.apply(NEIGHBOURS.token(Map.of("iss", "another"))).statusCode(401);
        whoIs.apply(NEIGHBOURS.token(Map.of("exp", 1))).statusCode(401);
        whoIs.apply(NEIGHBOURS.token(Map.of(), Neighbours.newKey())).statusCode(401);
        whoIs.apply("eyJhbGciOiJub25lIn0." + valid.split("\\.", -1)[1] + ".").statusCode(401);
        ADMIN.anonymous().get("/sign-in/callback?code=a&state=b").then().statusCode(401);
    }
}
