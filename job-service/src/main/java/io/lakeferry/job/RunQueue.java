package io.lakeferry.job;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.RunRequest;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.job.state.State;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Decides which run answers a request, and when it starts. The runs of one job go one after another. */
final class RunQueue {
    private static final Logger LOG = Logger.getLogger(RunQueue.class);

    private final State state;
    private final JobSettings settings;

    RunQueue(State state, JobSettings settings) {
        this.state = state;
        this.settings = settings;
    }

    /** Returns the id of the run that answers it. */
    String submit(RunRequest request) {
        String id = add(request);
        startWaiting();
        return id;
    }

    private String add(RunRequest request) {
        Optional<String> known = state.runs().answering(request.job().name(), request.key());
        if (known.isPresent()) {
            return known.get();
        }
        Run run = state.runs()
                .lastWaiting(request.job().name())
                .filter(waiting -> waiting.canAnswer(request))
                .orElse(null);
        if (run == null) {
            run = Run.of(request, state);
            state.runs().add(run, request);
        } else if (request.trigger() != Trigger.SCHEDULE || run.isPartial() || run.due() != null) {
            // Any other tick has nothing to add, and a job that is busy for days would collect thousands.
            run.join(request, state.secrets());
            state.runs().join(run, request);
        }
        return run.id();
    }

    void startWaiting() {
        for (Optional<Run> next = nextToStart(); next.isPresent(); next = nextToStart()) {
            Run run = next.get();
            run.start(state.now());
            state.runs().save(run);
            new ListingFlow(state, run).start();
        }
    }

    private Optional<Run> nextToStart() {
        return state.runs().nextToStart(state.now(), settings.parallelRuns());
    }

    /** Queues what follows a run that has just ended, if anything does. */
    void followUp(Run run) {
        boolean mayGoOn = run.isContinuous()
                ? !run.isCancelled()
                : run.status() == Status.FAILED && (!run.isCancelled() || run.hasTimedOut());
        SavedJobs.SavedJob saved = mayGoOn ? state.jobs().find(run.job()).orElse(null) : null;
        if (saved == null) {
            return;
        }
        try {
            Successors successors = new Successors(state, run, saved);
            (run.isContinuous() ? successors.renewal() : successors.retry(settings.retries()))
                    .ifPresent(request -> run.setNext(add(request), successors.retriesAll(request)));
        } catch (LakeferryException e) {
            LOG.warnf(
                    "No run follows %s of %s: %s",
                    run.id(), run.job(), e.problem().inOneLine());
        }
    }
}
