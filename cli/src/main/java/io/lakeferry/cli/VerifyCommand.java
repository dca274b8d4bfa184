package io.lakeferry.cli;

import io.lakeferry.batches.match.SourceSpool;
import io.lakeferry.core.destination.Comparison;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.Verification;
import io.lakeferry.core.source.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Compare the source with the destination, row by row. Exit 0: each table is as its mode promises; 1: one is not.")
final class VerifyCommand implements Callable<Integer> {

    @Mixin
    JobArguments arguments = new JobArguments();

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where the source's rows are kept, one table at a time.")
    Path dataDirectory = Path.of(System.getProperty("java.io.tmpdir"));

    private int faultyTables;

    @Override
    public Integer call() {
        Job job = arguments.job();
        Destination destination = Endpoints.destination(job);
        List<TableCopy> copies = arguments.tables(job);
        Path directory = DataDirectory.create(dataDirectory);
        Runtime.getRuntime().addShutdownHook(new Thread(DataDirectory::removeOwn));
        int exitCode;
        try (Source source = Endpoints.source(job)) {
            exitCode = Endpoints.forEachTable(copies, copy -> {
                Verification verification =
                        new Verification(job.name(), copy, destination.inspect(copy.to(), copy.settings()));
                try (SourceSpool spool = new SourceSpool(directory)) {
                    Load load = spool.read(source, verification);
                    print(copy, destination.compare(load, spool.batches(), directory));
                }
            });
        }
        if (faultyTables > 0) {
            Output.ERROR.problem(
                    ErrorCode.ROW_COUNT_MISMATCH.problem(
                            Units.count(faultyTables, "table") + " of " + copies.size() + " failed the comparison",
                            "Run the job, as the source may have changed since. Mend what is left with 'run --only TABLE --from A --to B', or with 'reset'."));
        }
        return faultyTables > 0 ? ExitCode.FAILED : exitCode;
    }

    private void print(TableCopy copy, Comparison comparison) {
        faultyTables += comparison.hasFaults() ? 1 : 0;
        Output.STANDARD.line(copy.to() + ": " + (comparison.hasFaults() ? "differs" : "ok") + "; "
                + Units.count(comparison.sourceRows(), "row") + " in the source, "
                + Units.number(comparison.destinationRows()) + " in the destination");
        for (Comparison.Difference difference : comparison.differences()) {
            String what = switch (difference.kind()) {
                case MISSING -> "missing";
                case CHANGED -> "with other values";
                case DOUBLED -> "doubled";
                case EXTRA -> "only in the destination";
            };
            Output.STANDARD.line("  " + Units.count(difference.rows(), "row") + " " + what
                    + (difference.fault() ? ":" : ", as '" + copy.settings().write() + "' allows:"));
            difference.examples().forEach(example -> Output.STANDARD.line("    " + example));
            if (difference.rows() > difference.examples().size()) {
                Output.STANDARD.line("    and "
                        + Units.number(difference.rows() - difference.examples().size()) + " more");
            }
        }
    }
}
