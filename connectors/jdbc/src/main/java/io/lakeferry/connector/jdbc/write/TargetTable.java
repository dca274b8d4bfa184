package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.connector.jdbc.OwnTables;
import io.lakeferry.connector.jdbc.SourceRows;
import io.lakeferry.connector.jdbc.WatermarkColumn;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.SqlTable;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.StorageSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A destination table as it is now, with what Lakeferry has recorded of it. */
final class TargetTable {
    /** Small enough for the loader to hold one for each stream, and to start on the first while the rest are read. */
    private static final long BATCH_BYTES = 2L << 20;

    /** Beyond this, an incremental run counts the rows only if the table is empty, or its highest watermark is another. */
    private static final long MAX_ROWS_TO_COUNT = 1_000_000;

    private final Session session;
    private final TableName name;
    private final Optional<WriteDialect.Entry> entry;
    private final List<SourceColumn> columns;
    private final Optional<Progress> progress;
    private long rows = -1;

    TargetTable(Session session, TableName wanted) throws SQLException {
        TableName qualified = session.qualified(wanted);
        this.session = session;
        this.entry = session.find(qualified);
        this.name = entry.map(WriteDialect.Entry::name).orElse(qualified);
        this.columns = entry.isEmpty() ? List.of() : session.dialect().describe(session.connection(), name);
        this.progress = Progress.read(session, name);
    }

    TableName name() {
        return name;
    }

    boolean exists() {
        return entry.isPresent();
    }

    String identity() {
        return entry.map(WriteDialect.Entry::identity).orElse("");
    }

    /** It outlives its table, and so still fences off the loads that started before a DROP. */
    Optional<Progress> progress() {
        return progress;
    }

    long token() {
        return progress.map(Progress::token).orElse(0L);
    }

    long version() {
        return exists() ? progress.map(Progress::version).orElse(0L) : TableState.ABSENT;
    }

    List<Column> columns() {
        return columns.stream()
                .map(column -> Column.inDatabase(column.name(), column.type(), column.declared()))
                .toList();
    }

    SourceColumn column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst()
                .orElseThrow();
    }

    /** Known once {@link #state} has been asked. */
    long rows() {
        return rows;
    }

    /** The fence: the table must still be where the load found it, as far as Lakeferry's commits go. */
    void requireNotOvertaken(Load load) {
        boolean existed = load.baseVersion() != TableState.ABSENT;
        // A load that was to create the table may have stopped between recording that and naming the table.
        boolean unborn = !exists() && !existed && token() == load.token();
        if ((token() != load.baseToken() && !unborn) || exists() != existed) {
            throw ErrorCode.COMMIT_CONFLICT.exception(
                    exists()
                            ? "another run wrote the table after this one had started"
                            : "the table was dropped during the run",
                    "Nothing of this run was applied. Run the job again, one run at a time.");
        }
    }

    /** Refuses a table that Lakeferry cannot write with these settings. */
    TableState state(TableSettings settings) throws SQLException {
        requireWritable(settings);
        rows = !exists()
                ? 0
                : progress.isPresent() && looksUntouched(progress.get(), settings)
                        ? progress.get().rows()
                        : session.count(session.name(name));
        // An empty table that was made anew loads afresh. One with rows may be a restored copy.
        Optional<Progress> own = progress.filter(
                found -> exists() && (rows > 0 || found.identity().equals(identity())));
        boolean another =
                own.filter(found -> found.identity().equals(identity())).isEmpty();
        long recorded = own.map(Progress::rows).orElse(0L);
        boolean changed = own.isPresent() && (another || rows < recorded || isBehind(own.get(), settings));
        TableState state = new TableState(
                version(),
                columns(),
                token(),
                own.map(Progress::job).orElse(null),
                rows > 0 && (another || rows > recorded || own.get().holdsForeignRows()),
                "",
                BATCH_BYTES,
                rows == 0,
                own.map(Progress::bookmark).orElse(null),
                changed
                        ? TableState.Outsiders.CHANGED_ROWS
                        : rows > recorded ? TableState.Outsiders.KEPT_ROWS : TableState.Outsiders.NOTHING,
                List.of(),
                null,
                null,
                new SqlTable(
                        session.dialect().traits(),
                        session.database().location(session.connection(), name).orElseThrow(),
                        own.map(Progress::origins).orElse(Map.of())),
                null);
        Optional<Column> watermark = state.columnToGoOnFrom(settings);
        return watermark.isEmpty()
                ? state
                : state.withHighest(watermark(watermark.get().name()).highestUpTo(Instant.now()));
    }

    private void requireWritable(TableSettings settings) {
        name.parts().forEach(session.dialect().traits()::requireUsableName);
        if (!settings.storage().equals(StorageSettings.NONE)) {
            throw ErrorCode.INVALID_JOB.exception(
                    "partitionBy, deletionVectors, columnMapping, timestampNtz and typeWidening are for Delta tables",
                    "Remove them.");
        }
        if (OwnTables.includes(name)) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the name is that of one of Lakeferry's own tables", "Choose another 'to'.");
        }
        if (entry.filter(found -> !found.isTable()).isPresent()) {
            throw ErrorCode.TABLE_UNSUPPORTED.exception(
                    "the destination's " + name + " is a view, or a table without transactions",
                    "Choose another 'to'.");
        }
    }

    private boolean looksUntouched(Progress last, TableSettings settings) throws SQLException {
        if (last.rows() <= MAX_ROWS_TO_COUNT || !last.identity().equals(identity())) {
            return false;
        }
        return (settings.followsLog() && last.bookmark().log() != null)
                ? session.exists("SELECT 1 AS one FROM " + session.name(name))
                : (last.highest() != null && last.highest().equals(highest(settings)));
    }

    /** Whether the newest rows have gone, as they do when an older copy is put back. */
    private boolean isBehind(Progress last, TableSettings settings) throws SQLException {
        Optional<String> column = watermarkName(settings);
        return last.highest() != null
                && column.isPresent()
                && last.bookmark().watermark() != null
                && last.bookmark()
                        .watermark()
                        .column()
                        .equalsIgnoreCase(requireNonNull(settings.watermark()).column())
                && !watermark(column.get()).reaches(last.highest());
    }

    @Nullable
    String highest(TableSettings settings) throws SQLException {
        Optional<String> column = watermarkName(settings);
        return column.isEmpty() ? null : watermark(column.get()).highest(0, null, null);
    }

    private Optional<String> watermarkName(TableSettings settings) {
        return Optional.ofNullable(settings.watermark())
                .map(watermark -> settings.columns().ruleFor(watermark.column()))
                .filter(rule -> !rule.skip())
                .flatMap(rule -> Column.find(columns(), requireNonNullElse(rule.as(), rule.column())))
                .map(Column::name);
    }

    WatermarkColumn watermark(String columnName) {
        return new WatermarkColumn(
                new SourceRows(
                        session.connection(),
                        session.dialect().sql(),
                        ReadRequest.everything(new Relation.Table(name))),
                session.database().dialect(),
                column(columnName));
    }
}
