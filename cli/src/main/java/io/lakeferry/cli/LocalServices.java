package io.lakeferry.cli;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.job.Job;
import io.lakeferry.job.Coordinator;
import io.lakeferry.job.JobCatalogue;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Threads;
import io.lakeferry.messaging.Topic;
import io.lakeferry.monitor.Monitor;
import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.config.ConfigValidationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;

/** The four services and their broker, in this process. */
@Singleton
@Unremovable
class LocalServices {
    private final JobCatalogue jobs;
    private final Coordinator coordinator;
    private final Monitor monitor;
    private final Bus bus;

    @Inject
    LocalServices(JobCatalogue jobs, Coordinator coordinator, Monitor monitor, Bus bus) {
        this.jobs = jobs;
        this.coordinator = coordinator;
        this.monitor = monitor;
        this.bus = bus;
    }

    static LocalServices start(Path directory) {
        EmbeddedKafka kafka = new EmbeddedKafka(directory);
        // As system properties these win over the environment, which may name a Kafka or database meant for a server.
        kafka.clientSettings().forEach((name, value) -> System.setProperty("kafka." + name, value));
        System.setProperty("lakeferry.secret-key", UUID.randomUUID() + "" + UUID.randomUUID());
        System.setProperty("lakeferry.kafka.lanes", "1");
        System.setProperty("lakeferry.kafka.lane", "0");
        System.setProperty("lakeferry.job.directory", "");
        // A run starts from fresh state, and the destination holds all that must outlive it.
        System.setProperty(
                "quarkus.datasource.jdbc.url",
                "jdbc:h2:mem:state;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;QUERY_CACHE_SIZE=64;LOCK_TIMEOUT=60000");
        // The process ends without the clean-up of this library.
        System.setProperty("vertx.cacheDirBase", directory.resolve("vertx").toString());
        EmbeddedKafka.onFatalError(() -> brokerFailed(directory));

        CompletableFuture<Void> services = CompletableFuture.runAsync(
                () -> {
                    Quarkus.manualInitialize();
                    Quarkus.manualStart();
                },
                work -> Threads.named("start").newThread(work).start());
        kafka.start();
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

    /** Quarkus would stop the services at Ctrl-C, and they are needed to cancel the run. The runner ends the process. */
    void outlastSignal(@Observes @Priority(1) ShutdownEvent event) throws InterruptedException {
        new CountDownLatch(1).await();
    }

    /** Asks for a run as any other service would. */
    void submit(Job job, RunCommand command) {
        jobs.put(job);
        bus.send(new Envelope(Topic.RUN_COMMANDS, 0, job.name(), Json.toBytes(command)))
                .join();
    }

    Optional<RunReport> awaitEnd(String key, Duration timeout) throws InterruptedException {
        return monitor.awaitEnd(key, timeout)
                .map(run -> run.status().isFinal() ? coordinator.withErrorDetails(run) : run);
    }

    Optional<String> successorKey(String runId) {
        return coordinator.successorKey(runId);
    }

    void cancel(String runId) {
        coordinator.cancel(runId);
    }
}
