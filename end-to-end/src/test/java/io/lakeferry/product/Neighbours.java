package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lakeferry.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stand-ins for what a server calls: a webhook, and an OpenID Connect provider that signs everyone in as an operator. */
final class Neighbours {
    static final String CLIENT = "lakeferry";
    static final String CLIENT_SECRET = "secret-of-the-client";

    final List<String> alerts = new CopyOnWriteArrayList<>();

    private final RSAKey key = newKey();
    private final Map<String, Map<String, List<String>>> codes = new ConcurrentHashMap<>();
    private final HttpServer server;

    Neighbours() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext(
                "/webhook",
                exchange -> reply(
                        exchange,
                        200,
                        alerts.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8))));
        server.createContext(
                "/.well-known/openid-configuration",
                exchange -> reply(
                        exchange,
                        200,
                        Map.of(
                                "issuer",
                                url(),
                                "authorization_endpoint",
                                url() + "/authorize",
                                "token_endpoint",
                                url() + "/token",
                                "jwks_uri",
                                url() + "/keys",
                                "subject_types_supported",
                                List.of("public"))));
        server.createContext("/keys", exchange -> reply(exchange, 200, new JWKSet(key).toJSONObject()));
        server.createContext("/authorize", this::authorize);
        server.createContext("/token", this::redeem);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void authorize(HttpExchange exchange) throws IOException {
        Map<String, List<String>> request =
                URLUtils.parseParameters(exchange.getRequestURI().getRawQuery());
        String code = UUID.randomUUID().toString();
        codes.put(code, request);
        exchange.getResponseHeaders()
                .add(
                        "Location",
                        request.get("redirect_uri").get(0) + "?code=" + code + "&state="
                                + request.get("state").get(0));
        reply(exchange, 302, "");
    }

    private void redeem(HttpExchange exchange) throws IOException {
        Map<String, List<String>> request =
                URLUtils.parseParameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Map<String, List<String>> first = codes.remove(request.get("code").get(0));
        String login = "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + CLIENT_SECRET).getBytes(UTF_8));
        String challenge = CodeChallenge.compute(
                        CodeChallengeMethod.S256,
                        new CodeVerifier(request.get("code_verifier").get(0)))
                .getValue();
        if (first == null
                || !login.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                || !first.get("code_challenge").contains(challenge)) {
            reply(exchange, 400, Map.of("error", "invalid_grant"));
        } else {
            reply(
                    exchange,
                    200,
                    Map.of(
                            "token_type",
                            "Bearer",
                            "access_token",
                            "opaque",
                            "id_token",
                            token(Map.of("nonce", first.get("nonce").get(0)))));
        }
    }

    /** @param changes to the claims of a valid one */
    String token(Map<String, Object> changes) {
        return token(changes, key);
    }

    String token(Map<String, Object> changes, RSAKey signer) {
        long now = Instant.now().getEpochSecond();
        JWTClaimsSet.Builder claims = new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(CLIENT)
                .subject("1")
                .claim("iat", now)
                .claim("exp", now + 600)
                .claim("preferred_username", "on-call")
                .claim("roles", List.of("lakeferry-operator"));
        changes.forEach(claims::claim);
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(), claims.build());
        try {
            token.sign(new RSASSASigner(signer));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyID("key").generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(Json.toBytes(body));
        }
    }
}
