package io.lakeferry.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a job once. Exit 0: all copied; 1: a table failed; 2: bad job or usage.")
final class RunJobCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    Path file = Path.of("");

    @Mixin
    JobRunner runner = new JobRunner();

    @Override
    public Integer call() throws InterruptedException {
        return runner.run(file);
    }
}
