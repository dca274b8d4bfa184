package io.lakeferry.cli;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.job.ConnectionsFile;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.core.plan.TableCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Create a sample database, copy it into Delta tables in full and then by watermark, and serve the dashboard.")
final class DemoCommand implements Callable<Integer> {
    private static final String HEADING = "# Written by 'lakeferry demo'.";
    private static final String JOB = HEADING + """

            name: demo
            source: {connection: sample}
            destination: {connection: lake}
            defaults: {read: watermark, write: append}
            tables:
              - {from: shop.item, watermark: item_id}
              - {from: shop.sales, watermark: sales_date}
            """;
    private static final String WITH_THIRD_TABLE = JOB + "  - {from: shop.store, watermark: store_id}\n";

    private static final String CONNECTIONS = HEADING + """

            connections:
              sample:
                url: %s
              lake:
                url: ./lake
            """;

    private record Step(String story, String sql, String job) {}

    private static final List<Step> STEPS = List.of(
            new Step("The first run copies everything.", "", JOB),
            new Step(
                    "One new item, and one new sale on the last day that was copied: only these are read.",
                    "INSERT INTO shop.item VALUES (60, 'Oak oar', 'Boating', 39.99); INSERT INTO shop.sales VALUES (30001, 60, DATE '2024-04-17', 1, 39.99)",
                    JOB),
            new Step(
                    "An item is repriced and a sale deleted: an append leaves the destination alone.",
                    "UPDATE shop.item SET price = 1 WHERE item_id = 1; DELETE FROM shop.sales WHERE sales_id = 1",
                    JOB),
            new Step("A third table joins the job: only it loads in full.", "", WITH_THIRD_TABLE));

    @Option(
            names = "--directory",
            paramLabel = "FOLDER",
            description = "Where the sample goes (default: ${DEFAULT-VALUE}).")
    Path directory = Path.of("lakeferry-demo");

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The dashboard's port (default: ${DEFAULT-VALUE}; 0: any).")
    int port = ServeCommand.USUAL_PORT;

    @Option(names = "--no-serve", description = "End after the copies.")
    boolean ends;

    private final RunFollower follower = new RunFollower();

    @Override
    public Integer call() throws InterruptedException {
        Path jobFile = directory.resolve("job.yaml");
        Path connections = directory.resolve(ConnectionsFile.USUAL_NAME);
        LocalServer server;
        int exitCode;
        String url = "jdbc:h2:" + directory.toAbsolutePath().normalize().resolve("sample") + ";DATABASE_TO_LOWER=TRUE";
        try {
            if (directory.toAbsolutePath().toString().contains(";")) {
                throw new IOException("H2 cannot have a semicolon in its path");
            }
            for (Path file : List.of(jobFile, connections)) {
                if (Files.exists(file) && !Files.readString(file).startsWith(HEADING)) {
                    throw new IOException("it holds a " + file.getFileName() + " that is not the demo's");
                }
            }
            server = LocalServer.start(directory, ServeCommand.LOOPBACK, ends ? 0 : port, 0);
            Files.writeString(connections, CONNECTIONS.formatted(Json.toText(url + ";IFEXISTS=TRUE")));
            ApplyCommand.apply(List.of(connections), server.clientAsAdmin(), line -> {});
            try (Connection connection = new org.h2.Driver().connect(url, new Properties());
                    Statement sample = connection.createStatement()) {
                sample.execute("RUNSCRIPT FROM 'classpath:/demo/sample.sql' CHARSET 'UTF-8'");
                exitCode = play(sample, jobFile, server.clientAsAdmin());
            }
        } catch (IOException | SQLException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot put the sample into " + directory + ": " + FileErrors.reason(e),
                    "Name another folder with --directory.");
        }
        if (exitCode == ExitCode.SUCCEEDED && !ends) {
            Output.STANDARD.line("");
            server.serve(Output.STANDARD, true);
        }
        return exitCode;
    }

    private int play(Statement sample, Path jobFile, ServerClient server) throws IOException, SQLException {
        Output output = Output.STANDARD;
        RemoteRuns runs = new RemoteRuns(server);
        Job whole = JobFile.read(Files.writeString(jobFile, WITH_THIRD_TABLE));
        List<TableCopy> tables = new JobArguments().tables(whole);
        int exitCode = startOver(whole, tables);
        output.line("Created a sample database and " + jobFile + ".");
        for (int index = 0; index < STEPS.size() && exitCode == ExitCode.SUCCEEDED; index++) {
            Step step = STEPS.get(index);
            output.line("");
            output.line((index + 1) + ". " + step.story());
            sample.execute(step.sql());
            ApplyCommand.apply(List.of(Files.writeString(jobFile, step.job())), server, line -> {});
            exitCode = follower.follow(
                    runs,
                    runs.start(RunCommand.of(whole.name(), UUID.randomUUID().toString())),
                    run -> {});
        }
        if (exitCode != ExitCode.SUCCEEDED) {
            return exitCode;
        }
        output.line("");
        exitCode = ShowCommand.show(whole, tables, output);
        output.line(
                "The Delta tables are in " + directory.resolve("lake") + ". To copy again: lakeferry run " + jobFile);
        return exitCode;
    }

    /** The sample is new, so what an earlier demo copied gives way. Rows of other writers do not. */
    private static int startOver(Job job, List<TableCopy> tables) {
        Destination destination = Endpoints.destination(job);
        List<TableCopy> own = tables.stream()
                .filter(table ->
                        !destination.inspect(table.to(), table.settings()).holdsForeignRows())
                .toList();
        return ResetCommand.print(Resets.carryOut(destination, job.name(), own, Reset.REPLACE), line -> {});
    }
}
