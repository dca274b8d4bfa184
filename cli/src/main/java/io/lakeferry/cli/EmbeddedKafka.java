package io.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A real single-node Kafka on free loopback ports. A random password keeps other users of the machine from the rows. */
public final class EmbeddedKafka implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final String HOST = LOOPBACK instanceof Inet6Address ? "[::1]" : LOOPBACK.getHostAddress();

    private static final String CLUSTER = new Uuid(0x6c616b6566657272L, 1).toString();
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"lakeferry\" password=\"%s\"";

    private final Path directory;
    private final String password;
    private final boolean lasting;
    private final int brokerPort;
    private final int controllerPort;
    private @Nullable KafkaRaftServer server;

    public EmbeddedKafka(Path directory) {
        this(directory, UUID.randomUUID().toString(), 0, false);
    }

    /** One that starts again on the files of its last start. */
    static EmbeddedKafka lasting(Path directory, String password, int port) {
        return new EmbeddedKafka(directory, password, port, true);
    }

    private EmbeddedKafka(Path directory, String password, int port, boolean lasting) {
        this.password = password;
        this.lasting = lasting;
        // The broker changes the case of its own settings in the default locale, and so cannot start in Turkish.
        Locale.setDefault(Locale.ROOT);
        this.directory = directory.resolve("kafka");
        try (ServerSocket broker = new ServerSocket(port, 1, LOOPBACK);
                ServerSocket controller = new ServerSocket(0, 1, LOOPBACK)) {
            this.brokerPort = broker.getLocalPort();
            this.controllerPort = controller.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By itself the broker would end the process without a word, as when its disk is full. */
    static void onFatalError(Runnable action) {
        Exit.setHaltProcedure((code, message) -> action.run());
        Exit.setExitProcedure((code, message) -> action.run());
    }

    public Map<String, String> clientSettings() {
        return Map.of(
                "bootstrap.servers",
                HOST + ":" + brokerPort,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN.formatted(password) + ";");
    }

    public void start() {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(CLUSTER)
                    .setIgnoreFormatted(true)
                    .setDirectories(List.of(directory.toString()))
                    .setMetadataLogDirectory(directory.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
            server = new KafkaRaftServer(new KafkaConfig(brokerSettings(), false), Time.SYSTEM);
            server.startup();
        } catch (Exception e) {
            throw ErrorCode.TRANSPORT_FAILED.exception(
                    "embedded Kafka did not start in " + directory + ": " + e.getMessage(),
                    "Try again, or name another folder with --data-dir.");
        }
    }

    private Properties brokerSettings() throws IOException {
        Properties settings = new Properties();
        try (InputStream fixed = EmbeddedKafka.class.getResourceAsStream("/embedded-kafka.properties")) {
            settings.load(fixed);
        }
        String login = LOGIN.formatted(password) + " user_lakeferry=\"" + password + "\";";
        settings.put(
                "listeners", "BROKER://" + HOST + ":" + brokerPort + ",CONTROLLER://" + HOST + ":" + controllerPort);
        settings.put("controller.quorum.voters", "1@" + HOST + ":" + controllerPort);
        settings.put("listener.name.broker.plain.sasl.jaas.config", login);
        settings.put("listener.name.controller.plain.sasl.jaas.config", login);
        settings.put("log.dirs", List.of(directory.toString()));
        if (lasting) {
            // After a kill, the broker can register again only once its last session has ended.
            settings.put("broker.session.timeout.ms", "6000");
            settings.put("broker.heartbeat.interval.ms", "500");
            settings.put("controlled.shutdown.enable", "true");
        }
        return settings;
    }

    @Override
    public void close() {
        if (server != null) {
            server.shutdown();
        }
    }
}
