package io.lakeferry.cli;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.job.JobFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Create a sample database, copy it into Delta tables, and show the result.")
final class DemoCommand implements Callable<Integer> {
    private static final String HEADING = "# Written by 'lakeferry demo'.";
    private static final String JOB = HEADING + """

            name: demo
            source:
              url: %s
            destination:
              url: ./lake
            tables:
              - from: shop.*
            """;

    @Option(
            names = "--directory",
            paramLabel = "FOLDER",
            description = "Where the sample goes (default: ${DEFAULT-VALUE}).")
    Path directory = Path.of("lakeferry-demo");

    @Mixin
    JobRunner runner = new JobRunner();

    @Override
    public Integer call() throws InterruptedException {
        Path jobFile = directory.resolve("job.yaml");
        String url = "jdbc:h2:" + directory.toAbsolutePath().normalize().resolve("sample") + ";DATABASE_TO_LOWER=TRUE";
        try {
            if (directory.toAbsolutePath().toString().contains(";")) {
                throw new IOException("H2 cannot have a semicolon in its path");
            }
            if (Files.exists(jobFile) && !Files.readString(jobFile).startsWith(HEADING)) {
                throw new IOException("it holds a job.yaml that is not the demo's");
            }
            Files.createDirectories(directory);
            seed(url);
            Files.writeString(jobFile, JOB.formatted(Json.toText(url + ";IFEXISTS=TRUE;ACCESS_MODE_DATA=r")));
        } catch (IOException | SQLException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot put the sample into " + directory + ": " + FileErrors.reason(e),
                    "Name another folder with --directory.");
        }
        Output output = runner.commentary();
        output.line("Created a sample database and " + jobFile + ". Copying it:");
        int exitCode = runner.run(jobFile);
        if (exitCode != ExitCode.SUCCEEDED) {
            return exitCode;
        }
        output.line("");
        exitCode = ShowCommand.show(JobFile.read(jobFile), null, output);
        output.line(
                "The Delta tables are in " + directory.resolve("lake") + ". To copy again: lakeferry run " + jobFile);
        return exitCode;
    }

    private static void seed(String url) throws SQLException {
        try (Connection connection = new org.h2.Driver().connect(url, new Properties());
                Statement statement = connection.createStatement()) {
            statement.execute("RUNSCRIPT FROM 'classpath:/demo/sample.sql' CHARSET 'UTF-8'");
        }
    }
}
