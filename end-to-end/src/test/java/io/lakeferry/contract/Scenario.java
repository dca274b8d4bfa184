package io.lakeferry.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeferry.batches.match.SourceSpool;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.JobFile;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.plan.ResetPlan;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.plan.Verification;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One table of a job, run again and again in this JVM while a test changes its source and its entry. */
public final class Scenario implements AutoCloseable {
    public static final TableName TARGET = new TableName(null, "target");

    private final Endpoint endpoint;
    private final Path directory;
    private final UnaryOperator<String> translation;
    private TestDatabase database;
    private final DirectCopy copier;
    private String entry = "from: subject";
    private String logKeys = "";
    private List<String> notes = List.of();

    public Scenario(Endpoint source, Path directory) {
        this(source, UnaryOperator.identity(), directory, DirectCopy.delta(directory));
    }

    public Scenario(TestDatabase source, Path directory, Destination destination) {
        this(source.endpoint(), source::translate, directory, destination);
        this.database = source;
    }

    public Scenario(Endpoint source, UnaryOperator<String> translation, Path directory, Destination destination) {
        this.endpoint = source;
        this.translation = translation;
        this.directory = directory;
        this.copier = new DirectCopy(SourceConnector.find(source), destination);
    }

    /** @param keys those of a table entry in braces, without {@code to}; the source is the table {@code subject} unless they name one */
    public Scenario entry(String keys) {
        entry = keys.matches("(?s)(query|from):.*") ? keys : "from: subject, " + keys;
        return this;
    }

    /** @param keys those of the job's {@code cdc} */
    public Scenario cdc(String keys) {
        logKeys = keys;
        return this;
    }

    private Job job() {
        try {
            return JobFile.read(Files.writeString(
                    directory.resolve("job.yaml"),
                    "{name: job, source: {url: x}, destination: {url: x}, cdc: {" + logKeys
                            + "}, tables: [{to: target, " + entry + "}]}"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A log knows a table by its full name. */
    private TableCopy copy() {
        List<TableEntry> entries = job().tables();
        return TableResolver.resolve(
                        entries,
                        entries.get(0).settings().followsLog()
                                ? copier.source().catalogue(new Cancellation())
                                : new Catalogue(List.of(), List.of(), List.of()))
                .get(0);
    }

    public ChangeLog log() {
        return copier.source().log(job().log());
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(endpoint.url(), endpoint.user(), endpoint.password());
    }

    /** Commits the statements. */
    public Scenario sql(String... statements) {
        if (database != null) {
            database.execute(Stream.of(statements).map(translation).toArray(String[]::new));
            return this;
        }
        try (Connection connection = connect()) {
            execute(connection, Stream.of(statements).map(translation).toArray(String[]::new));
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Leaves the statements in an open transaction. */
    public Connection begin(String... statements) throws SQLException {
        Connection connection = connect();
        connection.setAutoCommit(false);
        execute(connection, Stream.of(statements).map(translation).toArray(String[]::new));
        return connection;
    }

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public DirectCopy copier() {
        return copier;
    }

    public DirectCopy.Staged stage() {
        return stage(() -> {});
    }

    public DirectCopy.Staged stage(Runnable oncePlanned) {
        return copier.stage(copy(), null, job().log(), oncePlanned);
    }

    public Outcome run() {
        DirectCopy.Staged staged = stage();
        notes = staged.notes();
        return copier.commit(staged);
    }

    /** Runs, and returns the number of rows written. */
    public long written() {
        return run().written();
    }

    public Outcome repair(String from, String to) {
        return copier.commit(copier.stage(copy(), new Start.Between(from, to), null, () -> {}));
    }

    /** Runs, expecting a refusal that leaves the table as it was. */
    public String refusal() {
        Optional<Long> before = copier.destination().preview(TARGET, 0).map(Preview::version);
        LakeferryException refusal = catchThrowableOfType(LakeferryException.class, this::run);
        assertThat(refusal).as("a refusal").isNotNull();
        assertThat(copier.destination().preview(TARGET, 0).map(Preview::version))
                .isEqualTo(before);
        return refusal.getMessage();
    }

    /** Runs, expecting a refusal, and returns the statements that it asks of the DBA. */
    public String[] statementsForTheDba() {
        return refusal()
                .lines()
                .dropWhile(line -> !line.contains("DBA"))
                .skip(1)
                .toArray(String[]::new);
    }

    public void reset(Reset choice) {
        TableState state = copier.destination().inspect(TARGET, copy().settings());
        copier.destination()
                .reset(
                        "job",
                        TARGET,
                        state,
                        ResetPlan.of("job", copy().settings(), state, choice).bookmark());
    }

    /** Each difference as its kind and its examples; a fault is in capitals. */
    public List<String> verify() throws IOException {
        Verification verification =
                new Verification("job", copy(), copier.destination().inspect(TARGET, copy().settings()));
        try (SourceSpool spool = new SourceSpool(Files.createTempDirectory(directory, "_spool"))) {
            Load load = spool.read(copier.source(), verification);
            return copier
                    .destination()
                    .compare(load, spool.batches(), Files.createTempDirectory(directory, "_spool"))
                    .differences()
                    .stream()
                    .map(found -> (found.fault()
                                    ? found.kind().name()
                                    : found.kind().name().toLowerCase(Locale.ROOT)) + " " + found.examples())
                    .toList();
        }
    }

    /** Of the last run. */
    public String notes() {
        return String.join("\n", notes);
    }

    public Path folder() {
        return directory.resolve("target");
    }

    /** As Kernel's own reader sees it. */
    public Preview table() {
        return copier.destination().preview(TARGET, 100_000).orElseThrow();
    }

    /** The named columns, or all, of each row. */
    public List<String> rows(String... columns) {
        Preview table = table();
        List<String> names = table.columns().stream().map(Column::name).toList();
        return DirectCopy.texts(table).stream()
                .map(row -> (columns.length == 0 ? names : List.of(columns))
                        .stream().map(name -> row.get(names.indexOf(name))).collect(joining(" ")))
                .sorted()
                .toList();
    }

    @Override
    public void close() {
        copier.source().close();
        copier.destination().close();
    }
}
