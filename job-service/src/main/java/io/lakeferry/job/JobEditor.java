package io.lakeferry.job;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobText;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.RunRequest;
import io.lakeferry.job.state.SavedJobs;
import io.lakeferry.job.state.State;
import io.lakeferry.server.access.AccessRole;
import io.lakeferry.server.access.Caller;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Saves, pauses and deletes jobs. */
@Singleton
public class JobEditor {
    private final Coordinator coordinator;
    private final Probes probes;

    @Inject
    JobEditor(Coordinator coordinator, Probes probes) {
        this.coordinator = coordinator;
        this.probes = probes;
    }

    /** @param basis the version that was edited; null for a new job */
    public SavedJobs.SavedJob save(JobText text, @Nullable Long basis, Caller caller) {
        return coordinator.change((state, runs) -> {
            Job job = check(state, text, caller);
            Optional<SavedJobs.SavedJob> before = state.jobs().find(job.name()).map(JobEditor::requireEditable);
            int version = before.map(SavedJobs.SavedJob::version).orElse(0);
            if (before.isPresent()
                    && state.jobs().text(job.name(), version).toYaml().equals(text.toYaml())) {
                return before.get();
            }
            if (requireNonNullElse(basis, 0L) != version) {
                throw ErrorCode.CONFLICT.exception(
                        version == 0
                                ? "the job has been deleted meanwhile"
                                : basis == null
                                        ? "a job named " + job.name() + " exists"
                                        : "someone has saved version " + version + " meanwhile",
                        basis == null
                                ? "Choose another name, or edit that job: send its version in If-Match."
                                : "Load the job again, and repeat the change.");
            }
            state.jobs().addVersion(text, job, version + 1, caller.name());
            // A continuous run gives way to one that is waiting.
            if (state.runs().open(job.name()).stream().anyMatch(Run::isContinuous)
                    && job.timing().continuous()) {
                runs.queue()
                        .submit(new RunRequest(
                                state.jobs().definition(job.name()),
                                "edit:" + UUID.randomUUID(),
                                Trigger.CONTINUOUS,
                                null,
                                null,
                                0,
                                null));
            }
            return state.jobs().get(job.name());
        });
    }

    /** Refuses what {@link #save} would, conflicts aside. Others may keep the SQL that an admin wrote, but add none. */
    public static Job check(State state, JobText text, Caller caller) {
        Job job = text.toJob(state.connections()::find);
        Names.requireUsable(job.name());
        Set<JobText.Statement> known = state.jobs()
                .find(job.name())
                .filter(saved -> !saved.comesFromFile())
                .map(saved -> state.jobs().text(job.name(), saved.version()).statements())
                .orElse(Set.of());
        if (!known.containsAll(text.statements())) {
            caller.require(AccessRole.ADMIN, "write a query or a 'where', or move one to another connection");
        }
        return job;
    }

    /** A run in progress goes on, unless it is continuous. */
    public SavedJobs.SavedJob setPaused(String name, boolean paused) {
        return coordinator.change((state, runs) -> {
            state.jobs().setPaused(state.jobs().get(name), paused);
            if (paused) {
                // The waiting ones first, as the end of a running one would start them.
                List<Run> open = new ArrayList<>(state.runs().open(name));
                Collections.reverse(open);
                open.stream().filter(Run::isContinuous).forEach(runs::cancel);
            }
            return state.jobs().get(name);
        });
    }

    /** Its tables stay. The source is told to stop keeping its log for the job, unless {@code keepLog}. */
    public void delete(String name, boolean keepLog) {
        SavedJobs.SavedJob saved = coordinator.read(
                state -> requireIdle(state, requireEditable(state.jobs().get(name))));
        Job job = keepLog ? null : coordinator.read(state -> state.jobs().definition(name));
        if (job != null
                && (job.tablesFrom() != null
                        || job.tables().stream()
                                .anyMatch(table -> table.settings().followsLog()))) {
            // No tick may start it between the two steps.
            setPaused(name, true);
            try {
                probes.release(job);
            } catch (LakeferryException e) {
                setPaused(name, saved.paused());
                throw e.problem()
                        .rewrite(cause ->
                                "the job stays, as its source may still keep a log for it (keepLog=true deletes it all the same): "
                                        + cause)
                        .exception();
            }
        }
        coordinator.update(state ->
                state.jobs().remove(requireIdle(state, state.jobs().get(name)).name()));
    }

    public Resets.Report reset(String name, @Nullable List<String> tables, @Nullable Reset choice) {
        Job job = coordinator.read(state -> state.jobs()
                .definition(requireIdle(state, state.jobs().get(name)).name()));
        return probes.reset(job, tables, choice);
    }

    private static SavedJobs.SavedJob requireEditable(SavedJobs.SavedJob job) {
        if (job.comesFromFile()) {
            throw ErrorCode.CONFLICT.exception(
                    "the job " + job.name() + " comes from job-service's folder",
                    "Change its file, and restart job-service.");
        }
        return job;
    }

    private static SavedJobs.SavedJob requireIdle(State state, SavedJobs.SavedJob job) {
        if (!state.runs().open(job.name()).isEmpty()) {
            throw ErrorCode.CONFLICT.exception(
                    "the job " + job.name() + " has a run that has not ended",
                    "Pause the job, and cancel the run or wait for it.");
        }
        return job;
    }
}
