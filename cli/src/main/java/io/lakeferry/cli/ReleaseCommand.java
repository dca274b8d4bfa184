package io.lakeferry.cli;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.source.Source;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        description =
                "Let the source forget a job that is no longer wanted: drop its replication slot, for which the source keeps its log.")
final class ReleaseCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    Path file = Path.of("");

    @Option(names = "--connections", paramLabel = "FILE", description = JobArguments.CONNECTIONS)
    @Nullable
    Path connections;

    @Override
    public Integer call() {
        Job job = JobFile.read(file, connections);
        try (Source source = Endpoints.source(job)) {
            Optional<String> released = Endpoints.at(
                    job.source().place(), () -> source.log(job.log()).release(new Cancellation()));
            Output.STANDARD.line(released.map(what -> "Dropped " + what
                            + ". The tables stay as they are; to follow the source again they need 'lakeferry reset'.")
                    .orElse("The source keeps nothing for the job " + job.name() + "."));
        }
        return ExitCode.SUCCEEDED;
    }
}
