package io.lakeferry.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeferry.batches.match.SourceSpool;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Comparison;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.plan.ResetPlan;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.plan.Verification;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A job whose source is a folder, run in this JVM while a test changes its files and its entry. */
public final class FolderJob {
    private final Path directory;
    private String source = "{url: inbox}";
    private String destination = "{url: lake}";
    private String entry = "path: .";
    private final List<String> notes = new ArrayList<>();

    public FolderJob(Path directory) throws IOException {
        this.directory = directory;
        Files.createDirectories(inbox());
    }

    public Path inbox() {
        return directory.resolve("inbox");
    }

    public FolderJob from(String endpoint) {
        source = endpoint;
        return this;
    }

    public FolderJob to(String endpoint) {
        destination = endpoint;
        return this;
    }

    /** @param keys those of a table entry in braces; it goes to {@code target} unless they say otherwise */
    public FolderJob entry(String keys) {
        entry = keys;
        return this;
    }

    public FolderJob file(String name, String content) throws IOException {
        return file(name, content.getBytes(UTF_8));
    }

    public FolderJob file(String name, byte[] content) throws IOException {
        Files.createDirectories(inbox().resolve(name).getParent());
        Files.write(inbox().resolve(name), content);
        return this;
    }

    private <T> T with(BiFunction<DirectCopy, List<TableCopy>, T> work) throws IOException {
        Job job = JobFile.read(Files.writeString(
                directory.resolve("job.yaml"),
                "{name: job, source: %s, destination: %s, tables: [{%s%s}]}"
                        .formatted(source, destination, entry.contains(" to: ") ? "" : "to: target, ", entry)));
        try (Source from = SourceConnector.find(job.source());
                Destination to = DestinationConnector.find(job.destination())) {
            return work.apply(
                    new DirectCopy(from, to),
                    TableResolver.resolve(
                            job.tables(), from.catalogue(TableResolver.patterns(job.tables()), new Cancellation())));
        }
    }

    /** Returns the rows written to the first table. */
    public long run() throws IOException {
        notes.clear();
        return with((copier, tables) -> tables.stream()
                .map(table -> {
                    DirectCopy.Staged staged = copier.stage(table, null, null, () -> {});
                    notes.addAll(staged.notes());
                    return copier.commit(staged).written();
                })
                .toList()
                .get(0));
    }

    public DirectCopy.Staged stage(Runnable oncePlanned) throws IOException {
        return with((copier, tables) -> copier.stage(tables.get(0), null, null, oncePlanned));
    }

    public String refusal() {
        LakeferryException refusal = catchThrowableOfType(LakeferryException.class, this::run);
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.getMessage();
    }

    public void reset(Reset choice) throws IOException {
        with((copier, tables) -> {
            TableCopy table = tables.get(0);
            TableState state = copier.destination().inspect(table.to(), table.settings());
            copier.destination()
                    .reset(
                            "job",
                            table.to(),
                            state,
                            ResetPlan.of("job", table.settings(), state, choice).bookmark());
            return state;
        });
    }

    public List<Comparison.Difference> verify() throws IOException {
        Path scratch = Files.createTempDirectory(directory, "spool");
        return with((copier, tables) -> {
            try (SourceSpool spool = new SourceSpool(scratch)) {
                TableCopy table = tables.get(0);
                Load load = spool.read(
                        copier.source(),
                        new Verification("job", table, copier.destination().inspect(table.to(), table.settings())));
                return copier.destination()
                        .compare(load, spool.batches(), scratch)
                        .differences();
            }
        });
    }

    /** Of the last run. */
    public String notes() {
        return String.join("\n", notes);
    }

    public Preview table(int index) throws IOException {
        return with((copier, tables) ->
                copier.destination().preview(tables.get(index).to(), 1000).orElseThrow());
    }

    public List<String> rows() throws IOException {
        return rows(0);
    }

    public List<String> rows(int index) throws IOException {
        return DirectCopy.texts(table(index)).stream()
                .map(row -> String.join("|", row))
                .sorted()
                .toList();
    }

    public String columns() throws IOException {
        return table(0).columns().stream()
                .map(column -> column.name() + " " + column.type().typeName())
                .collect(joining(", "));
    }
}
