package io.lakeferry.storage;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.job.Endpoint;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds a client from the connection alone. Left to itself, the SDK would ask the machine's metadata service. */
final class S3Clients {
    private static final List<String> OPTIONS = List.of("region", "endpoint", "pathStyle", "authentication");

    private S3Clients() {}

    static S3Client of(StoreUrl url, Endpoint resolved) {
        url.requireOnly(OPTIONS);
        Optional<URI> endpoint = url.address("endpoint");
        Optional<String> region = url.option("region");
        if (!region.orElse("none").matches("[\\w-]+")) {
            throw StoreUrl.invalid("the url's region is not a name", "Write, for example, region=eu-west-1.");
        }
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials(url, resolved))
                .region(region.map(Region::of).orElse(Region.US_EAST_1))
                .crossRegionAccessEnabled(region.isEmpty() && endpoint.isEmpty())
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(url.choice("pathStyle", List.of("true", "false"))
                        .map(Boolean::valueOf)
                        .orElse(endpoint.isPresent()))
                // Many compatible stores lack the newer checksums and chunked bodies; each request has a Content-MD5.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .overrideConfiguration(client -> client.defaultProfileFile(
                                ProfileFile.aggregator().build())
                        .retryStrategy(retries -> retries.maxAttempts(ObjectStore.ATTEMPTS)))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(ObjectStore.CONNECT_TIMEOUT)
                        .socketTimeout(ObjectStore.READ_TIMEOUT));
        endpoint.ifPresent(builder::endpointOverride);
        return builder.build();
    }

    private static AwsCredentialsProvider credentials(StoreUrl url, Endpoint resolved) {
        Optional<String> named = url.choice("authentication", List.of("environment", "anonymous"));
        String user = requireNonNullElse(resolved.user(), "");
        String password = requireNonNullElse(resolved.password(), "");
        if (named.isPresent() ? !(user + password).isEmpty() : user.isBlank() || password.isBlank()) {
            throw StoreUrl.invalid(
                    "S3 needs exactly one way to log in",
                    "Give the access key's id as user and its secret as password, or add authentication=environment or authentication=anonymous to the url.");
        }
        if (named.isPresent()) {
            return named.get().equals("anonymous")
                    ? AnonymousCredentialsProvider.create()
                    : DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                resolved.accessToken() == null
                        ? AwsBasicCredentials.create(user, password)
                        : AwsSessionCredentials.create(user, password, resolved.accessToken()));
    }
}
