package io.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@QuarkusMain
@Command(
        name = "lakeferry",
        description = "Copies tables and queries from databases into Delta Lake and into other databases.",
        subcommands = {
            DemoCommand.class,
            RunJobCommand.class,
            ServeCommand.class,
            ValidateCommand.class,
            ShowCommand.class,
            VerifyCommand.class,
            ResetCommand.class,
            ReleaseCommand.class,
            ApplyCommand.class,
            ListCommand.class,
            CancelCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Log the services' work to standard error.")
    void verbose(boolean on) {
        if (on) {
            System.setProperty("lakeferry.log-level", "INFO");
        }
    }

    public static void main(String[] arguments) {

        // Until Quarkus has set up logging, it would queue every record of every level.
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.OFF);
        int exitCode = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(Output.STANDARD.stream(), true, UTF_8))
                .setErr(new PrintWriter(Output.ERROR.stream(), true, UTF_8))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(arguments);
        ExitCode.exit(exitCode);
    }

    private static int report(Exception failure) {
        Problem problem = Problem.of(failure);
        Output.ERROR.problem(problem);
        if (problem.code() == ErrorCode.INTERNAL && System.getProperty("lakeferry.log-level") != null) {
            failure.printStackTrace(Output.ERROR.stream());
        }
        return ExitCode.of(problem);
    }
}
