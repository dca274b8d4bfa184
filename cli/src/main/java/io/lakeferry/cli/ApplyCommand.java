package io.lakeferry.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.ConnectionsFile;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.JobText;
import io.lakeferry.core.job.NamedConnection;
import io.lakeferry.job.api.ConnectionInput;
import io.lakeferry.job.api.ConnectionResource;
import io.lakeferry.job.state.SavedJobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "apply", description = "Save job and connection files on a server.")
final class ApplyCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Job files and connection files, in any order.")
    List<Path> files = new ArrayList<>();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        apply(files, server.client(), Output.STANDARD::line);
        return ExitCode.SUCCEEDED;
    }

    static void apply(List<Path> files, ServerClient client, Consumer<String> lines) {
        Map<Path, JobText> jobs = new LinkedHashMap<>();
        List<NamedConnection> connections = new ArrayList<>();
        for (Path file : files) {
            if (ConnectionsFile.isOne(file)) {
                connections.addAll(ConnectionsFile.read(file).values());
            } else {
                jobs.put(file, JobText.read(file));
            }
        }
        for (NamedConnection connection : connections) {
            Endpoints.at(
                    connection.endpoint().place(),
                    () -> client.call(
                            "PUT",
                            "/connections/" + ServerClient.encode(connection.name()),
                            input(connection),
                            ConnectionResource.ConnectionView.class));
            lines.accept("connection " + connection.name() + ": saved");
        }
        Map<String, Integer> versions = client.list("/jobs", SavedJobs.SavedJob[].class).stream()
                .collect(toMap(SavedJobs.SavedJob::name, SavedJobs.SavedJob::version));
        jobs.forEach((file, job) -> {
            int before = versions.getOrDefault(job.name(), 0);
            try {
                int after = client.putJob(job, before).version();
                lines.accept(
                        "job " + job.name() + ": " + (after == before ? "unchanged" : "saved") + ", version " + after);
            } catch (LakeferryException e) {
                // The server calls the text by the job's name.
                Problem problem = e.problem();
                String place = problem.place().isEmpty()
                        ? file.toString()
                        : problem.place().replace(job.name() + ".yaml", file.toString());
                throw new Problem(problem.code(), place, problem.cause(), problem.remedy(), problem.detail())
                        .exception();
            }
        });
    }

    /** The file is the whole truth, so a secret that it lacks is removed. References are left to the workers. */
    private static ConnectionInput input(NamedConnection connection) {
        Endpoint endpoint = connection.endpoint();
        String url =
                ConnectionInput.isAbsolute(endpoint.url()) || endpoint.url().startsWith("~")
                        ? endpoint.url()
                        : absolute(endpoint, endpoint.url());
        UnaryOperator<String> secret = text -> Endpoint.isReference(text) && text.startsWith("${file:")
                ? "${file:" + absolute(endpoint, text.substring("${file:".length(), text.length() - 1)) + "}"
                : text;
        return new ConnectionInput(
                url,
                endpoint.user(),
                secret.apply(requireNonNullElse(endpoint.password(), "")),
                secret.apply(requireNonNullElse(endpoint.accessToken(), "")),
                connection.pool());
    }

    private static String absolute(Endpoint endpoint, String path) {
        return Path.of(endpoint.baseDirectory()).resolve(path).normalize().toString();
    }
}
