package io.lakeferry.product;

import io.lakeferry.core.Json;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One server for all suites that need no other, with the connections "db" and "lake". It ends with the tests' JVM. */
final class SharedServer {
    static final Postgres DATABASE = Postgres.newLoggedDatabase();
    static final Neighbours NEIGHBOURS = new Neighbours();
    static final Server SERVER = start();
    static final Api ADMIN = new Api(SERVER.url(), SERVER.adminToken());
    static final Path LAKE = SERVER.directory().resolve("lake");

    static {
        ADMIN.saveConnection("db", DATABASE.endpoint());
        ADMIN.saveConnection("lake", new Endpoint("", LAKE.toString(), null, null, "/"));
    }

    private SharedServer() {}

    private static Server start() {
        try {
            Path directory = Files.createTempDirectory(Checkout.HOME.resolve("end-to-end/target"), "server-");
            return Server.start(
                    directory,
                    Map.of(
                            "LAKEFERRY_MONITOR_WEBHOOK",
                            NEIGHBOURS.url() + "/webhook",
                            "LAKEFERRY_ACCESS_OIDC_ISSUER",
                            NEIGHBOURS.url(),
                            "LAKEFERRY_ACCESS_OIDC_CLIENT_ID",
                            Neighbours.CLIENT,
                            "LAKEFERRY_ACCESS_OIDC_CLIENT_SECRET",
                            Neighbours.CLIENT_SECRET,
                            "WORKERS_PASSWORD",
                            Postgres.PASSWORD),
                    "serve",
                    "--port",
                    0,
                    "--data-dir",
                    directory,
                    "--verbose");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From "db" into "lake". */
    static String job(String name, String rest) {
        return "name: " + Json.toText(name) + "\nsource: {connection: db}\ndestination: {connection: lake}\n" + rest;
    }

    static void save(String name, String rest) {
        ADMIN.putJob(name, 0, job(name, rest)).statusCode(200);
    }
}
