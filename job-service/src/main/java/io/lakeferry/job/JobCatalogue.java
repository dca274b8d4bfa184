package io.lakeferry.job;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The jobs that run commands can name. */
@Singleton
public class JobCatalogue {
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();

    @Inject
    JobCatalogue(JobSettings settings) {
        settings.directory().ifPresent(this::addAll);
    }

    private void addAll(Path directory) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.{yaml,yml,json}")) {
            files.forEach(file -> add(JobFile.read(file)));
        } catch (IOException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot read the folder " + directory + ": " + FileErrors.reason(e),
                    "Check LAKEFERRY_JOB_DIRECTORY.");
        }
    }

    /** Adds a job, or replaces the one of that name. */
    public void put(Job job) {
        jobs.put(job.name(), job);
    }

    private void add(Job job) {
        Job other = jobs.putIfAbsent(job.name(), job);
        if (other != null) {
            throw ErrorCode.INVALID_JOB
                    .problem(
                            "two jobs are named " + job.name(),
                            "Rename this one, or the one at " + other.source().place() + ".")
                    .at(job.source().place())
                    .exception();
        }
    }

    Optional<Job> find(String name) {
        return Optional.ofNullable(jobs.get(name));
    }
}
