package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;

import io.lakeferry.core.Json;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo, and the server that it leaves. */
class RestartIT {
    @Test
    void theDemoEndsServingAndItsStateOutlivesAKill(@TempDir Path temporary) throws Exception {
        Path directory = temporary.resolve("my demo");
        String token;
        try (Server demo = Server.start(directory, Map.of(), "demo", "--directory", directory, "--port", 0)) {
            token = demo.adminToken();
            assertThat(demo.output())
                    .contains(
                            "shop.item: 60 rows",
                            "shop.sales: 30,001 rows",
                            "shop.store: 3 rows",
                            "Steel tent",
                            demo.url() + "/#token=" + token)
                    .containsPattern(
                            "(?s)total +succeeded +30,059 .*total +succeeded +2 .*total +succeeded +0 .*total +succeeded +3 ")
                    .doesNotContain("\u001B", "error");
            send(demo, RunCommand.of("later", "too early"));
            Api.eventually(() ->
                    assertThat(demo.broker().readAll("run-commands-rejected")).hasSize(1));
            assertThat(Cli.call("serve", "--data-dir", directory, "--port", 0).err())
                    .contains("another server is using it");
            new Api(demo.url(), token)
                    .saveConnection("last", new Endpoint("", "jdbc:h2:none", "user", "stored-secret", "/"));
        }
        assertThat(Files.readString(directory.resolve("server/state.mv.db"), ISO_8859_1))
                .contains("jdbc:h2:none")
                .doesNotContain("stored-secret", token);
        assertThat(Files.getPosixFilePermissions(directory.resolve("server")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));

        try (Server server = Server.start(directory, Map.of(), "serve", "--data-dir", directory, "--port", 0)) {
            Api api = new Api(server.url(), token);
            api.get("/connections").body("items.name", contains("lake", "last", "sample"));
            send(server, RunCommand.of("demo", "from outside"));
            Api.eventually(() -> api.get("/statistics/runs?job=demo&status=succeeded")
                    .body("items.totals.rowsWritten", contains(0, 3, 0, 2, 30_059)));

            assertThat(server.broker().readAll("run-commands-rejected"))
                    .as("no command is read again")
                    .hasSize(1);

            server.process().destroy();
            assertThat(server.process().waitFor()).isZero();
            assertThat(server.output()).doesNotContain(token, "NetworkClient");
        }
    }

    private static void send(Server server, RunCommand command) throws Exception {
        try (KafkaProducer<String, byte[]> producer = server.broker().producer()) {
            producer.send(new ProducerRecord<>("run-commands", Json.toBytes(command)))
                    .get();
        }
    }
}
