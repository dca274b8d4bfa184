package io.lakeferry.cli;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The server that a command drives. */
final class ServerOptions {
    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "A server, such as http://localhost:8080. The token comes from LAKEFERRY_TOKEN.")
    @Nullable
    String url;

    @Option(names = "--token-file", paramLabel = "FILE", description = "Take the server's token from this file.")
    @Nullable
    String tokenFile;

    boolean isGiven() {
        return url != null;
    }

    ServerClient client() {
        if (url == null) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "this command drives a server", "Name it with --server, such as --server http://localhost:8080.");
        }
        String token = tokenFile == null
                ? requireNonNullElse(System.getenv("LAKEFERRY_TOKEN"), "")
                : Endpoint.secretFile("", tokenFile);
        return new ServerClient(url, token.strip());
    }
}
