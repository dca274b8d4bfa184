package io.lakeferry.storage;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.job.Endpoint;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** How a connection logs in to Azure. Only the way that it names is tried: there is no chain of defaults. */
sealed interface AzureLogin {
    List<String> OPTIONS = List.of("authentication", "tenant", "authority", "identityEndpoint", "tokenFile");

    record AccountKey(String key) implements AzureLogin {}

    record Sas(String token) implements AzureLogin {}

    record Token(String token) implements AzureLogin {}

    record ServicePrincipal(String authority, String tenant, String client, String secret) implements AzureLogin {}

    /** @param client empty for the machine's own identity */
    record ManagedIdentity(String endpoint, String client) implements AzureLogin {}

    record WorkloadIdentity(String authority, String tenant, String client, String tokenFile) implements AzureLogin {}

    static AzureLogin of(StoreUrl url, Endpoint resolved) {
        Optional<String> identity = url.choice("authentication", List.of("managedIdentity", "workloadIdentity"));
        String user = resolved.user();
        String password = resolved.password();
        String token = resolved.accessToken();
        if (Stream.of(identity.orElse(null), password, token)
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw StoreUrl.invalid(
                    "Azure needs exactly one way to log in",
                    "Give an account key or a SAS token as password, a service principal as user and password, or an accessToken;"
                            + " or add authentication=managedIdentity or authentication=workloadIdentity to the url.");
        }
        if (token != null) {
            return new Token(token.strip());
        }
        if (password != null) {
            return user == null
                    ? keyOrSas(password.strip())
                    : new ServicePrincipal(
                            authority(url, Optional.empty()),
                            url.option("tenant")
                                    .orElseThrow(() -> StoreUrl.invalid(
                                            "a service principal needs its tenant",
                                            "Add tenant=ID to the url. An account key or a SAS token takes no user.")),
                            user,
                            password);
        }
        if (identity.orElseThrow().equals("managedIdentity")) {
            return new ManagedIdentity(
                    url.address("identityEndpoint")
                            .map(URI::toString)
                            .orElse("http://169.254.169.254/metadata/identity/oauth2/token"),
                    requireNonNullElse(user, ""));
        }
        return new WorkloadIdentity(
                authority(url, variable("AZURE_AUTHORITY_HOST")),
                ofWorkload(url.option("tenant"), "AZURE_TENANT_ID"),
                ofWorkload(Optional.ofNullable(user), "AZURE_CLIENT_ID"),
                ofWorkload(url.option("tokenFile"), "AZURE_FEDERATED_TOKEN_FILE"));
    }

    private static AzureLogin keyOrSas(String password) {
        if (password.matches("\\??([!-~]*&)?sig=[!-~]+")) {
            return new Sas(password.replaceFirst("^[^&]*\\?", ""));
        }
        if (password.isEmpty() || password.length() % 4 != 0 || !password.matches("[A-Za-z0-9+/]+={0,2}")) {
            throw StoreUrl.invalid(
                    "the password is neither an account key nor a SAS token",
                    "Give the key alone, not a connection string; a service principal's secret needs its client id as user.");
        }
        return new AccountKey(password);
    }

    private static String authority(StoreUrl url, Optional<String> otherwise) {
        return url.address("authority")
                .map(URI::toString)
                .or(() -> otherwise)
                .orElse("https://login.microsoftonline.com")
                .replaceFirst("/?$", "/");
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name));
    }

    /** Kubernetes sets these variables in a pod that has a workload identity. */
    private static String ofWorkload(Optional<String> given, String variable) {
        return given.or(() -> variable(variable))
                .orElseThrow(
                        () -> StoreUrl.invalid(
                                "a workload identity needs the environment variable " + variable,
                                "Run in a pod with the label azure.workload.identity/use, or give user, and tenant and tokenFile in the url."));
    }
}
