package io.lakeferry.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.server.access.FirstToken;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server in this process: the four services on H2 and embedded Kafka, with state that lasts. */
final class LocalServer {
    private static final String TOKEN_FILE = "admin-token";
    /** Commits are forced to disk, so the space of old pages need not be held back for the usual 45 seconds. */
    private static final String H2_FILE_OPTIONS = ";RETENTION_TIME=2000;TRACE_LEVEL_FILE=0";

    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    private final ServerFolder folder;
    private final LocalServices services;
    private final String url;

    private LocalServer(ServerFolder folder, LocalServices services, String url) {
        this.folder = folder;
        this.services = services;
        this.url = url;
    }

    /** @param port and {@code kafkaPort} 0 for any that is free */
    static LocalServer start(Path directory, String host, int port, int kafkaPort) {
        ServerFolder folder = ServerFolder.open(directory);
        int httpPort = requireFree(host, port);
        String url = "http://"
                + (host.matches("127\\.0\\.0\\.1|0\\.0\\.0\\.0|::")
                        ? "localhost"
                        : host.contains(":") ? "[" + host + "]" : host)
                + ":" + httpPort;
        boolean outsideKafka = System.getenv("KAFKA_BOOTSTRAP_SERVERS") != null;
        EmbeddedKafka kafka = outsideKafka
                ? null
                : EmbeddedKafka.lasting(
                        folder.path(), folder.secret("kafka-password"), requireFree(EmbeddedKafka.HOST, kafkaPort));
        Path scratch = DataDirectory.create(folder.path());
        ExitCode.onSignal(() -> stop(kafka));
        LocalServices services = SingleProcess.start(
                scratch,
                kafka,
                Map.of(
                        "lakeferry.secret-key",
                        Optional.ofNullable(System.getenv("LAKEFERRY_SECRET_KEY"))
                                .orElseGet(() -> folder.secret("secret-key")),
                        "lakeferry.access.url",
                        requireNonNullElse(System.getenv("LAKEFERRY_ACCESS_URL"), url),
                        "quarkus.http.host",
                        host,
                        "quarkus.http.port",
                        Integer.toString(httpPort),
                        "quarkus.datasource.jdbc.url",
                        "jdbc:h2:file:" + folder.path().resolve("state") + SingleProcess.H2_OPTIONS + H2_FILE_OPTIONS,
                        "single-process.seek",
                        "0",
                        "single-process.commits",
                        "latest",
                        // What the workers of the last start said no longer matters.
                        "mp.messaging.incoming.control.assign-seek",
                        "0:-1"));
        services.forgetWorkers();
        services.firstToken().made().ifPresent(secret -> folder.write(TOKEN_FILE, secret));
        if (kafka != null) {
            folder.write(
                    "kafka-client.properties",
                    kafka.clientSettings().entrySet().stream()
                            .map(entry -> entry.getKey() + "=" + entry.getValue())
                            .sorted()
                            .collect(joining("\n")));
        }
        return new LocalServer(folder, services, url);
    }

    private static int requireFree(String host, int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot listen on " + host + ", port " + port + ": " + e.getMessage(),
                    "Stop what is using it, or choose another with --port.");
        }
    }

    /** Each commit of the state is on disk already. The broker stops in order only so that it starts quickly. */
    private static void stop(@Nullable EmbeddedKafka kafka) {
        if (kafka != null) {
            // The clients would complain that it has gone.
            Stream.of(Logger.getLogger("").getHandlers()).forEach(handler -> handler.setLevel(Level.OFF));
            CompletableFuture.runAsync(kafka::close)
                    .completeOnTimeout(null, STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
        ExitCode.exit(ExitCode.SUCCEEDED);
    }

    ServerClient clientAsAdmin() {
        return new ServerClient(url, adminToken());
    }

    private String adminToken() {
        return Optional.ofNullable(System.getenv("LAKEFERRY_ACCESS_ADMIN_TOKEN"))
                .orElseGet(() -> Endpoint.secretFile(folder.path().toString(), TOKEN_FILE));
    }

    /**
     * Until Ctrl-C or SIGTERM.
     *
     * @param withLink whether to print the sign-in link even if this is not the first start
     */
    void serve(Output output, boolean withLink) throws InterruptedException {
        FirstToken token = services.firstToken();
        output.line("Lakeferry is serving at " + url + "; Ctrl-C stops it.");
        if (withLink || token.made().isPresent()) {
            output.line("Sign in as admin: " + token.link(adminToken()));
        }
        if (Files.exists(folder.path().resolve(TOKEN_FILE))) {
            output.line("The admin's token is in " + folder.path().resolve(TOKEN_FILE) + ".");
        }
        new CountDownLatch(1).await();
    }
}
