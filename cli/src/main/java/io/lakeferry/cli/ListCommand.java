package io.lakeferry.cli;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.job.api.JobResource;
import io.lakeferry.job.api.RunResource;
import io.lakeferry.job.state.SavedJobs;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List a server's jobs, or the latest runs of one.")
final class ListCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "The name of a saved job.")
    @Nullable
    String job;

    @Option(names = "--json", description = "Print the list as JSON.")
    boolean json;

    @Mixin
    ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        ServerClient client = server.client();
        if (job == null) {
            print(
                    client.list("/jobs", SavedJobs.SavedJob[].class),
                    new TextTable("job", "version", "source", "destination", "next run"),
                    saved -> new String[] {
                        saved.name(),
                        saved.comesFromFile() ? "file" : Integer.toString(saved.version()),
                        requireNonNullElse(saved.source(), ""),
                        requireNonNullElse(saved.destination(), ""),
                        saved.paused()
                                ? "paused"
                                : saved.timing().continuous()
                                        ? "continuous"
                                        : saved.nextTick() == null ? "when asked" : time(saved.nextTick())
                    });
        } else {
            String name = client.get("/jobs/" + ServerClient.encode(job), JobResource.JobView.class)
                    .job()
                    .name();
            print(
                    client.list("/runs?job=" + ServerClient.encode(name), RunResource.RunEntry[].class),
                    new TextTable("run", "status", "started", "tables", "time").alignRightFrom(3),
                    run -> new String[] {
                        run.id(),
                        run.status().toString(),
                        time(run.startedAt()),
                        Units.number(run.tableCount()),
                        run.status().isFinal() ? Units.seconds(run.durationMs()) : ""
                    });
        }
        return ExitCode.SUCCEEDED;
    }

    private <T> void print(List<T> items, TextTable table, Function<T, String[]> row) {
        if (json) {
            Output.STANDARD.stream().println(Json.toText(items));
        } else {
            items.forEach(item -> table.add(row.apply(item)));
            table.lines().forEach(Output.STANDARD::line);
        }
    }

    private static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
