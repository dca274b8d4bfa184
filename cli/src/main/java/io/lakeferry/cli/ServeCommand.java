package io.lakeferry.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run the four services in one process: API, schedules and dashboard.")
final class ServeCommand implements Callable<Integer> {
    static final String LOOPBACK = "127.0.0.1";
    static final int USUAL_PORT = 8080;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of the API and the dashboard (default: ${DEFAULT-VALUE}; 0: any).")
    int port = USUAL_PORT;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "The address to listen on (default: ${DEFAULT-VALUE}).")
    String host = LOOPBACK;

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            description = "The loopback port of embedded Kafka, for other services (default: any).")
    int kafkaPort;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where the server keeps its state (default: ${DEFAULT-VALUE}).")
    Path dataDirectory = Path.of("lakeferry-data");

    @Override
    public Integer call() throws InterruptedException {
        System.setProperty("lakeferry.log-level", System.getProperty("lakeferry.log-level", "WARN"));
        LocalServer.start(dataDirectory, host, port, kafkaPort).serve(Output.STANDARD, false);
        return ExitCode.SUCCEEDED;
    }
}
