package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.messaging.Threads;
import io.quarkus.arc.Arc;
import io.quarkus.runtime.Quarkus;
import io.smallrye.config.ConfigValidationException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Starts the four services and their broker in this process. */
final class SingleProcess {
    static final String H2_OPTIONS =
            ";DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;QUERY_CACHE_SIZE=128;LOCK_TIMEOUT=60000";

    private SingleProcess() {}

    /** From fresh state, and with no port: the destination holds all that must outlive the run. */
    static LocalServices startForOneJob(Path directory) {
        return start(
                directory,
                new EmbeddedKafka(directory),
                Map.of(
                        "lakeferry.secret-key", UUID.randomUUID() + "" + UUID.randomUUID(),
                        "lakeferry.job.directory", "",
                        "lakeferry.job.retries", "0",
                        "lakeferry.retention", "1h",
                        "lakeferry.extractor.pool", "",
                        "lakeferry.loader.pool", "",
                        "lakeferry.monitor.webhook", "",
                        "quarkus.http.host-enabled", "false",
                        "quarkus.datasource.jdbc.url", "jdbc:h2:mem:state" + H2_OPTIONS));
    }

    /** @param kafka null if the KAFKA_ variables name one */
    static LocalServices start(Path directory, @Nullable EmbeddedKafka kafka, Map<String, String> settings) {
        // As system properties these win over the environment, which may name a Kafka or database meant for other
        // services.
        settings.forEach(System::setProperty);
        System.setProperty("lakeferry.monitor.job-url", "");
        // The process ends without the clean-up of this library.
        System.setProperty("vertx.cacheDirBase", directory.resolve("vertx").toString());
        if (kafka != null) {
            kafka.clientSettings().forEach((name, value) -> System.setProperty("kafka." + name, value));
            System.setProperty("lakeferry.kafka.lanes", "1");
            System.setProperty("lakeferry.kafka.lane", "0");
            EmbeddedKafka.onFatalError(() -> brokerFailed(directory));
        }
        CompletableFuture<Void> services = CompletableFuture.runAsync(
                () -> {
                    Quarkus.manualInitialize();
                    Quarkus.manualStart();
                },
                work -> Threads.named("start").newThread(work).start());
        if (kafka != null) {
            kafka.start();
        }
        try {
            services.join();
        } catch (CompletionException e) {
            throw startFailure(e);
        }
        return Arc.container().instance(LocalServices.class).get();
    }

    private static RuntimeException startFailure(CompletionException failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof ConfigValidationException invalid) {
                return ErrorCode.INVALID_SETTING.exception(
                        invalid.getProblem(0).getMessage(), "Check the LAKEFERRY_ variables in the environment.");
            }
        }
        return failure;
    }

    private static void brokerFailed(Path directory) {
        Output.ERROR.problem(ErrorCode.TRANSPORT_FAILED.problem(
                "embedded Kafka cannot go on in " + directory,
                "Free some space there, or name another folder with --data-dir."));
        ExitCode.exit(ExitCode.FAILED);
    }
}
