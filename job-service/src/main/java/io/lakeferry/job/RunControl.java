package io.lakeferry.job;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.job.state.Run;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** Starts, follows and stops runs, for the API and the single process. */
@Singleton
public class RunControl {
    private static final Duration POLL = Duration.ofMillis(20);

    private final Coordinator coordinator;

    @Inject
    RunControl(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    /** Returns the id of the run that answers the command. */
    public String start(RunCommand command) {
        return coordinator.change((state, runs) -> runs.queue().submit(Commands.check(command, Trigger.MANUAL, state)));
    }

    /** Returns the id of the run that copies what this one left. */
    public String rerun(String runId) {
        return coordinator.change((state, runs) -> {
            Run run = state.runs().get(runId);
            return runs.queue().submit(new Successors(state, run, state.jobs().get(run.job())).rerun());
        });
    }

    /** A table whose commit has begun still completes. */
    public void cancel(String runId) {
        coordinator.change((state, runs) -> {
            runs.cancel(state.runs().get(runId));
            return runId;
        });
    }

    /**
     * The run as soon as it has ended, or else as it stands when the time is up.
     *
     * @param shown leaves of an error what the reader may see
     */
    public RunReport await(String runId, Duration patience, UnaryOperator<Problem> shown) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (deadline - System.nanoTime() > 0
                && !coordinator.read(state -> state.runs().get(runId).status().isFinal())) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return coordinator.read(
                state -> state.runs().get(runId).report(state.tables().all(runId), shown));
    }
}
