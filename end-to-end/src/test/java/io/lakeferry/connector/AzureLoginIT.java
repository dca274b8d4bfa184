package io.lakeferry.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.lakeferry.core.Json;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Azurite;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Each login gets its token from a stand-in for Entra ID on loopback, and shows it to Azurite. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AzureLoginIT {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private SSLContext trustBefore;
    private Azurite azurite;
    private HttpServer entra;
    private String authority;

    @BeforeAll
    void start() throws Exception {
        trustBefore = SSLContext.getDefault();
        azurite = Azurite.startWithTokens();
        entra = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        entra.createContext("/", exchange -> {
            String request = URLDecoder.decode(
                            exchange.getRequestURI() + " "
                                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                            UTF_8)
                    + " Metadata:" + exchange.getRequestHeaders().getFirst("Metadata");
            requests.add(request);
            boolean refused = request.contains("expired-secret");
            byte[] answer = Json.toBytes(
                    refused
                            ? Map.of("error_description", "AADSTS7000222: the secret has expired")
                            : Map.of(
                                    "access_token",
                                    token("https://storage.azure.com"),
                                    "expires_in",
                                    "3600",
                                    "expires_on",
                                    Long.toString(Instant.now().getEpochSecond() + 3600)));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(refused ? 401 : 200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        entra.start();
        authority = "http://127.0.0.1:" + entra.getAddress().getPort();
    }

    @AfterAll
    void stop() {
        entra.stop(0);
        SSLContext.setDefault(trustBefore);
    }

    private static String token(String audience) {
        long now = Instant.now().getEpochSecond();
        return Stream.of(
                        Map.of("alg", "none", "typ", "JWT"),
                        Map.of(
                                "aud",
                                audience,
                                "iss",
                                "https://sts.windows.net/contoso/",
                                "iat",
                                now - 60,
                                "nbf",
                                now - 60,
                                "exp",
                                now + 3600))
                .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(Json.toBytes(part)) + ".")
                .collect(joining());
    }

    private void use(String options, String user, String password, String token) throws IOException {
        requests.clear();
        try (Store store =
                TestStore.open(new Endpoint("destination", azurite.url() + options, user, password, token, "/", 0))) {
            new Folder(store).create("file", new byte[] {7});
            assertThat(new Folder(store).read("file")).containsExactly(7);
        }
    }

    @Test
    void aServicePrincipalAsksOnceWithItsSecret() throws IOException {
        use("&tenant=contoso&authority=" + authority, "the-client", "s3cr&t~", null);

        assertThat(requests)
                .singleElement()
                .asString()
                .contains(
                        "/contoso/oauth2/v2.0/token",
                        "client_id=the-client",
                        "client_secret=s3cr&t~",
                        "scope=https://storage.azure.com/.default");
        assertThatThrownBy(() -> use("&tenant=contoso&authority=" + authority, "the-client", "expired-secret", null))
                .hasMessageContaining("the login failed with 401 AADSTS7000222")
                .hasMessageNotContaining("expired-secret");
    }

    @Test
    void aManagedIdentityAsksTheEndpointThatIsNamed() throws IOException {
        use("&authentication=managedIdentity&identityEndpoint=" + authority + "/identity", "the-client", null, null);

        assertThat(requests)
                .singleElement()
                .asString()
                .contains("/identity?", "client_id=the-client", "resource=https://storage.azure.com/", "Metadata:true");
    }

    @Test
    void aWorkloadIdentityExchangesItsFile(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("token"), "of-the-service-account");

        use(
                "&authentication=workloadIdentity&tenant=contoso&authority=" + authority + "&tokenFile=" + file,
                "the-client",
                null,
                null);

        assertThat(requests)
                .singleElement()
                .asString()
                .contains("/contoso/oauth2/v2.0/token", "client_assertion=of-the-service-account");
    }

    @Test
    void aGivenTokenIsShownAsItIs() throws IOException {
        use("", null, null, token("https://storage.azure.com"));

        assertThat(requests).isEmpty();
        assertThatThrownBy(() -> use("", null, null, token("https://example.org")))
                .hasMessageContaining("denied access");
    }
}
