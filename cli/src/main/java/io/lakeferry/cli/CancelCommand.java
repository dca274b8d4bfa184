package io.lakeferry.cli;

import io.lakeferry.core.event.RunReport;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a run on a server. A table whose commit has begun still completes.")
final class CancelCommand implements Callable<Integer> {
    @Parameters(paramLabel = "RUN", description = "The run's id, as 'lakeferry list JOB' shows it.")
    String run = "";

    @Mixin
    ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        RemoteRuns runs = new RemoteRuns(server.client());
        runs.cancel(run);
        RunReport report = runs.await(run, Duration.ofSeconds(10));
        Output.STANDARD.line("The run of " + report.job()
                + (report.status().isFinal() ? " has ended: " + report.status() + "." : " is stopping."));
        return ExitCode.SUCCEEDED;
    }
}
