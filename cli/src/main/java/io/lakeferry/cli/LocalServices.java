package io.lakeferry.cli;

import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.job.Job;
import io.lakeferry.job.Coordinator;
import io.lakeferry.job.RunControl;
import io.lakeferry.server.access.FirstToken;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;

/** What the command line asks of the services in its own process. */
@Singleton
@Unremovable
class LocalServices implements RunSource {
    private final Coordinator coordinator;
    private final RunControl runs;
    private final FirstToken firstToken;

    @Inject
    LocalServices(Coordinator coordinator, RunControl runs, FirstToken firstToken) {
        this.coordinator = coordinator;
        this.runs = runs;
        this.firstToken = firstToken;
    }

    /** Quarkus would stop the services at Ctrl-C, and they are needed to cancel the run. The command ends the process. */
    void outlastSignal(@Observes @Priority(1) ShutdownEvent event) throws InterruptedException {
        new CountDownLatch(1).await();
    }

    /** Returns the run's id. */
    String submit(Job job, RunCommand command) {
        coordinator.update(state -> state.jobs().putFromFile(job, false));
        return runs.start(command);
    }

    /** Those of the last start have gone, so their tasks need not wait for their leases to end. */
    void forgetWorkers() {
        coordinator.update(state -> state.workers().removeSilentSince(Long.MAX_VALUE));
    }

    FirstToken firstToken() {
        return firstToken;
    }

    @Override
    public RunReport await(String runId, Duration patience) {
        return runs.await(runId, patience, UnaryOperator.identity());
    }

    @Override
    public void cancel(String runId) {
        runs.cancel(runId);
    }
}
