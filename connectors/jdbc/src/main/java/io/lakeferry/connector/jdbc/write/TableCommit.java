package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's part in a commit: its fence, its columns and its position. */
final class TableCommit {
    private final Session session;
    private final StagedLoad staged;
    private final Load load;
    private final TableName name;
    private final StagingTables staging;
    private TargetTable table;
    private @Nullable TableState state;
    private @Nullable TableWrite write;
    private TableName writtenName;
    private long adopted;
    private boolean altered;

    /** Gives the table a row in the progress table, which ends the transaction. */
    TableCommit(Session session, StagedLoad staged) throws SQLException {
        this.session = session;
        this.staged = staged;
        this.load = staged.load();
        this.table = new TargetTable(session, load.table());
        this.name = table.name();
        this.writtenName = name;
        this.staging = new StagingTables(session, name, load);
        new ProgressTable(session, name.schema()).ensureRow(Progress.key(name), name.name());
    }

    TableName name() {
        return name;
    }

    TableName jobsName() {
        return load.table();
    }

    TableWrite write() {
        return requireNonNull(write);
    }

    /** Whether the foreign keys to and from the table could matter. */
    boolean mayBeLinked() {
        return table.exists();
    }

    /** Locks the position. Returns the outcome if the load has been committed before; refuses one that was overtaken. */
    Optional<Outcome> lock() throws SQLException {
        new ProgressTable(session, name.schema()).lock(Progress.key(name));
        if (table.exists()) {
            session.dialect().lock(session.connection(), session.name(name));
        }
        table = new TargetTable(session, name);
        Optional<Progress> own =
                table.progress().filter(last -> table.exists() && last.tokens().contains(load.token()));
        if (own.isEmpty()) {
            table.requireNotOvertaken(load);
        }
        return own.map(last ->
                last.token() == load.token() ? requireNonNull(last.outcome()) : Outcome.added(staged.rows(), 0));
    }

    /** Everything that comes before the first row is changed. */
    void prepare(Links links) throws SQLException {
        state = table.state(load.settings());
        state.requireWritableBy(load.job(), load.settings());
        if (table.exists()) {
            altered = new TableDdl(session, load, name).follow(table.columns());
        } else {
            create();
        }
        StagedLoad rest = new StagedLoad(
                load,
                staged.splits().stream()
                        .filter(split -> !staging.isDirect(split.attempt()))
                        .toList());
        adopted = staged.rows() - rest.rows();
        write = new TableWrite(
                session, load, table, writtenName, new StagedRows(session, staging, rest), links.to(name), adopted);
        write.prepareForJoins();
    }

    private void create() throws SQLException {
        if (!session.dialect().hasTransactionalDdl()) {
            // A rival that has recorded its position, but not yet named its table, must not do so after this commit.
            StagingTables.dropUnborn(session, name);
            writtenName = staging.newUnborn();
        }
        TableDdl ddl = new TableDdl(session, load, writtenName);
        // Renaming waits for an attempt that is still writing, and shuts out any that starts later.
        if (staged.splits().stream().anyMatch(split -> staging.isDirect(split.attempt()))
                && session.find(staging.shared()).isPresent()) {
            session.execute(session.dialect().rename(staging.shared(), writtenName));
        } else {
            ddl.create();
        }
        if (!session.dialect().hasTransactionalDdl()) {
            ddl.createIndexes();
        }
    }

    /** An attempt that was given up may have committed its rows all the same, or an earlier commit taken them along. */
    void countAdopted() throws SQLException {
        long found = table.exists() ? 0 : session.count(session.name(writtenName));
        if (found != adopted
                && (found == 0 || !staged.splits().stream().allMatch(split -> staging.isDirect(split.attempt())))) {
            throw ErrorCode.SNAPSHOT_LOST.exception(
                    "a worker stopped while the new table was filled", "Run the job again.");
        }
        StagedSplit.requireSameRows(adopted, found);
    }

    /** Whether the commit would leave everything as it is. A crashed run's rows go only with a new token. */
    boolean isNeedless() throws SQLException {
        TableState found = requireNonNull(state);
        return load.settings().matchesRows()
                && table.exists()
                && !altered
                && !write().changedRows()
                && load.bookmark().equals(found.bookmark())
                && requireNonNull(load.sql())
                        .origins()
                        .equals(requireNonNull(found.sql()).origins())
                && found.outsiders() == TableState.Outsiders.NOTHING
                && !staging.hasRivals();
    }

    Outcome outcome(boolean committed) {
        return write().outcome(staged, committed);
    }

    void record() throws SQLException {
        if (!table.exists() && session.dialect().hasTransactionalDdl()) {
            new TableDdl(session, load, name).createIndexes();
        }
        TargetTable after = table.exists() && !altered ? table : new TargetTable(session, writtenName);
        new Progress(
                        Progress.FORMAT,
                        load.job(),
                        load.runId(),
                        Instant.now(),
                        table.version() + 1,
                        Progress.tokensAfter(table.progress(), load.token()),
                        after.identity(),
                        write().rowsAfter(),
                        after.highest(load.settings()),
                        !load.replaces() && requireNonNull(state).holdsForeignRows(),
                        requireNonNull(load.sql()).origins(),
                        load.bookmark(),
                        outcome(true))
                .write(session, name);
    }

    /** After the transaction. A position counts only while its table exists, so naming a new table is what commits it. */
    void publish() throws SQLException {
        if (!writtenName.equals(name)) {
            session.execute(session.dialect().rename(writtenName, name));
        }
    }
}
