package io.lakeferry.job;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.job.state.RunRequest;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.job.state.State;
import java.time.Duration;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Starts the jobs that are due. A job's next tick moves on in the transaction that queues its run, so each tick fires once among
 * all replicas, and those that were missed fire as one.
 */
record Scheduler(State state, RunQueue queue) {
    private static final Logger LOG = Logger.getLogger(Scheduler.class);
    /** How often a continuous job is started again, if it has stopped. */
    private static final Duration CONTINUOUS_CHECK = Duration.ofMinutes(1);

    void fire() {
        for (SavedJobs.SavedJob job : state.jobs().due()) {
            boolean continuous = job.timing().continuous();
            state.jobs()
                    .setNextTick(
                            job.name(),
                            continuous
                                    ? state.now().plus(CONTINUOUS_CHECK)
                                    : job.timing().nextTick(state.now()).orElse(null));
            if (!continuous || state.runs().open(job.name()).isEmpty()) {
                start(job.name(), "schedule:" + job.nextTick(), continuous ? Trigger.CONTINUOUS : Trigger.SCHEDULE);
            }
        }
    }

    private void start(String job, String key, Trigger trigger) {
        try {
            queue.submit(new RunRequest(state.jobs().definition(job), key, trigger, null, null, 0, null));
        } catch (LakeferryException e) {
            LOG.errorf("Could not start %s: %s", job, e.problem().inOneLine());
            state.outbox()
                    .add(new StatusEvent.CommandRejected(
                            StatusEvent.VERSION, List.of(key), e.problem().at("job " + job)));
        }
    }
}
