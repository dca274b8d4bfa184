package io.lakeferry.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.ConnectionsFile;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.job.state.SavedJobs;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Makes the jobs in job-service's folder the ones that it knows from files. */
@Singleton
class JobFolder {
    private final Coordinator coordinator;
    private final JobSettings settings;

    @Inject
    JobFolder(Coordinator coordinator, JobSettings settings) {
        this.coordinator = coordinator;
        this.settings = settings;
    }

    void load() {
        Map<String, Job> jobs = settings.directory().map(JobFolder::read).orElse(Map.of());
        coordinator.update(state -> {
            for (SavedJobs.SavedJob saved : state.jobs().all()) {
                if (saved.comesFromFile() && !jobs.containsKey(saved.name())) {
                    state.jobs().remove(saved.name());
                } else if (!saved.comesFromFile() && jobs.containsKey(saved.name())) {
                    throw namesake(requireNonNull(jobs.get(saved.name())), "the one that was saved through the API");
                }
            }
            jobs.values().forEach(job -> state.jobs().putFromFile(job, true));
        });
    }

    private static Map<String, Job> read(Path directory) {
        Map<String, Job> jobs = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.{yaml,yml,json}")) {
            for (Path file : files) {
                if (!ConnectionsFile.isOne(file)) {
                    Job job = JobFile.read(file);
                    Job other = jobs.put(job.name(), job);
                    if (other != null) {
                        throw namesake(job, "the one at " + other.source().place());
                    }
                }
            }
        } catch (IOException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot read the folder " + directory + ": " + FileErrors.reason(e),
                    "Check LAKEFERRY_JOB_DIRECTORY.");
        }
        return jobs;
    }

    private static LakeferryException namesake(Job job, String other) {
        return ErrorCode.INVALID_JOB
                .problem("two jobs are named " + job.name(), "Rename this one, or " + other + ".")
                .at(job.source().place())
                .exception();
    }
}
