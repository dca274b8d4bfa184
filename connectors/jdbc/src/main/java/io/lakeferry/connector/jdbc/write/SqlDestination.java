package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.match.Differences;
import io.lakeferry.batches.match.SourceSpool;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Comparison;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Position;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.TableName;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes tables in a database: by its bulk path into staging tables, and from there in one transaction. */
public final class SqlDestination implements Destination {
    interface Action<T> {
        T run(Session session) throws SQLException;
    }

    interface Step {
        void run(Session session) throws SQLException;
    }

    private record KnownLinks(Links links, long until) {}

    /** Some servers look at every table to list foreign keys. A list that took this long serves ten times as long. */
    private static final Duration SLOW_LISTING = Duration.ofMillis(100);

    private final Database database;
    private final WriteDialect dialect;
    private final Source reader;
    private volatile @Nullable KnownLinks known;

    /** @param reader reads the same database */
    public SqlDestination(Database database, WriteDialect dialect, Source reader) {
        this.database = database;
        this.dialect = dialect;
        this.reader = reader;
    }

    /** What the action does not commit is rolled back. */
    <T> T inSession(Action<T> action) {
        return database.inTransaction(
                new Cancellation(), connection -> action.run(new Session(database, dialect, connection)));
    }

    Database.Transaction begin() {
        return database.begin(new Cancellation());
    }

    WriteDialect dialect() {
        return dialect;
    }

    void withSession(Step step) {
        inSession(session -> {
            step.run(session);
            return session;
        });
    }

    @Override
    public void checkWritable() {
        if (inSession(session -> Statements.number(session.connection(), dialect.readOnlyQuery())) != 0) {
            throw ErrorCode.DESTINATION_FAILED.exception(
                    "the destination database is read-only", "Connect to the primary server.");
        }
    }

    @Override
    public TableState inspect(TableName table, TableSettings settings) {
        return inSession(session -> new TargetTable(session, table).state(settings));
    }

    private Links links(Session session) throws SQLException {
        KnownLinks last = known;
        long start = System.nanoTime();
        if (last != null && last.until() - start > 0) {
            return last.links();
        }
        Links links = new Links(ForeignKey.all(session));
        long took = System.nanoTime() - start;
        known = took > SLOW_LISTING.toNanos() ? new KnownLinks(links, start + 10 * took) : null;
        return links;
    }

    @Override
    public boolean hasLinks() {
        return !inSession(this::links).isEmpty();
    }

    @Override
    public List<List<Integer>> linkedGroups(List<TableName> tables) {
        return inSession(session -> {
            String schema = Statements.text(session.connection(), dialect.defaultSchemaQuery())
                    .orElse(null);
            return links(session)
                    .groups(tables.stream()
                            .map(table -> table.schema() == null ? new TableName(schema, table.name()) : table)
                            .toList());
        });
    }

    @Override
    public Staging stage(Load load, int split, int attempt) {
        return new SqlStaging(this, load, split, attempt);
    }

    @Override
    public Outcome commit(Load load, List<StagedSplit> splits) {
        return commitTogether(List.of(new StagedLoad(load, splits))).get(0);
    }

    @Override
    public List<Outcome> commitTogether(List<StagedLoad> loads) {
        return inSession(session -> new SqlCommit(session, loads).run(connection -> links(session)));
    }

    @Override
    public void abort(Load load) {
        withSession(session -> new StagingTables(session, session.qualified(load.table()), load).dropOwn());
    }

    @Override
    public void reset(String job, TableName wanted, TableState found, Bookmark bookmark) {
        withSession(session -> {
            TableName name = new TargetTable(session, wanted).name();
            ProgressTable progress = new ProgressTable(session, name.schema());
            progress.ensureRow(Progress.key(name), name.name());
            progress.lock(Progress.key(name));
            TargetTable table = new TargetTable(session, name);
            if (table.version() != found.version() || table.token() != found.token()) {
                throw Reset.overtaken();
            }
            new Progress(
                            Progress.FORMAT,
                            job,
                            "reset",
                            Instant.now(),
                            table.version() + 1,
                            Progress.tokensAfter(table.progress(), Load.tokenAfter(table.token())),
                            table.identity(),
                            session.count(session.name(name)),
                            null,
                            found.holdsForeignRows() && bookmark.reset() != Reset.REPLACE,
                            requireNonNull(found.sql()).origins(),
                            bookmark,
                            null)
                    .write(session, name);
            session.connection().commit();
        });
    }

    @Override
    public Comparison compare(Load load, List<Path> batches, Path scratchFolder) {
        TableName name = inSession(session -> new TargetTable(session, load.table()).name());
        try (SourceSpool spool = new SourceSpool(scratchFolder)) {
            spool.readBack(reader, name, load);
            RowSet rows = RowSet.ofBatches(spool.batches());
            return Differences.between(load, RowSet.ofBatches(batches), sought -> rows);
        }
    }

    @Override
    public Optional<Preview> preview(TableName wanted, int maxRows) {
        return inSession(session -> {
            TargetTable table = new TargetTable(session, wanted);
            if (!table.exists()) {
                return Optional.empty();
            }
            FirstRows first = FirstRows.of(reader, table.name(), maxRows);
            return Optional.of(new Preview(
                    table.version(),
                    first.columns(),
                    session.count(session.name(table.name())),
                    table.progress()
                            .map(last -> new Position(
                                    last.job(), last.runId(), last.token(), last.committedAt(), last.bookmark()))
                            .orElse(null),
                    first.rows()));
        });
    }

    @Override
    public Source asSource() {
        return reader;
    }

    @Override
    public Optional<List<String>> failedTables(String job) {
        return inSession(session -> new RunRecord(session, job).read());
    }

    @Override
    public void recordFailedTables(String job, @Nullable List<String> tables) {
        withSession(session -> new RunRecord(session, job).write(tables));
    }

    @Override
    public void close() {
        database.close();
        reader.close();
    }
}
