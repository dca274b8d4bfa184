package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.job.JobText;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command's job file, and the tables that it is limited to. */
final class JobArguments {
    static final String CONNECTIONS = "The connections that the job names (default: connections.yaml beside it).";

    @Parameters(
            index = "0",
            paramLabel = "JOB",
            description = "The job file, in YAML or JSON; with --server, the name of a saved job.")
    String job = "";

    @Option(names = "--connections", paramLabel = "FILE", description = CONNECTIONS)
    @Nullable
    Path connections;

    @Parameters(index = "1..*", paramLabel = "TABLE", description = "Only these tables, by their 'to'.")
    List<String> named = new ArrayList<>();

    @Option(names = "--only", paramLabel = "TABLE", description = "The same as naming a TABLE.")
    List<String> only = new ArrayList<>();

    Job job() {
        return JobFile.read(Path.of(job), connections);
    }

    /** On a server. The job's file stands for its name. */
    String savedName() {
        return job.matches("(?i).*\\.(ya?ml|json)") && Files.isRegularFile(Path.of(job))
                ? JobText.read(Path.of(job)).name()
                : job;
    }

    /** Null for all. */
    @Nullable
    List<String> typedTables() {
        return choosesAll()
                ? null
                : Stream.concat(named.stream(), only.stream()).toList();
    }

    boolean choosesAll() {
        return named.isEmpty() && only.isEmpty();
    }

    List<TableCopy> tables(Job job) {
        return chosen(job, all(job));
    }

    List<TableCopy> chosen(Job job, List<TableCopy> all) {
        Set<TableCopy> chosen = new HashSet<>();
        Stream.concat(named.stream(), only.stream()).forEach(name -> chosen.addAll(matching(job, all, name)));
        return choosesAll() ? all : all.stream().filter(chosen::contains).toList();
    }

    /** The source is asked only where it decides a table's name. */
    private static List<TableCopy> all(Job job) {
        boolean allSpelledOut = job.tablesFrom() == null
                && job.tables().stream()
                        .allMatch(entry -> entry instanceof TableEntry.Query
                                || entry instanceof TableEntry.Files
                                || (entry instanceof TableEntry.Named table && table.to() != null));
        if (allSpelledOut) {
            return TableResolver.resolve(job.tables(), new Catalogue(List.of(), List.of(), List.of()));
        }
        try (Source source = Endpoints.source(job)) {
            return Endpoints.tables(job, source);
        }
    }

    /** A name without a schema stands for that table in every schema, unless one has just that name. */
    private static List<TableCopy> matching(Job job, List<TableCopy> all, String name) {
        Optional<NamePattern> pattern = NamePattern.parse(name);
        List<TableCopy> exact =
                all.stream().filter(copy -> copy.to().toString().equals(name)).toList();
        List<TableCopy> matches = !exact.isEmpty()
                ? exact
                : all.stream()
                        .filter(copy -> pattern.isPresent() && pattern.get().matches(copy.to()))
                        .toList();
        if (matches.isEmpty()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the job " + job.name() + " has no table " + name,
                    "Name one by its 'to', such as " + all.get(0).to() + ".");
        }
        return matches;
    }
}
