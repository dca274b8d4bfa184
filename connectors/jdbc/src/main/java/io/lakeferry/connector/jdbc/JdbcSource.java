package io.lakeferry.connector.jdbc;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.source.Window;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;

/** Reads through result sets. Connections share no snapshot, so a table is cut only by a key that does not change. */
public final class JdbcSource implements Source {

    private static final String WHOLE = "all";
    /** Comes before the name of the watermark. */
    private static final String WINDOW = "window of ";

    private final Database database;
    private final RowAccess access;

    public JdbcSource(Database database, RowAccess access) {
        this.database = database;
        this.access = access;
    }

    @Override
    public Catalogue catalogue(Cancellation cancellation) {
        return database.inTransaction(cancellation, access::catalogue);
    }

    @Override
    public Planned plan(ReadRequest request, int readers, Cancellation cancellation) {
        request.requireFitForDatabase();
        if (request.start() instanceof Start.InLog) {
            throw Source.hasNoLog();
        }
        ReadPlan plan = database.inTransaction(cancellation, connection -> {
            List<SourceColumn> columns = access.describe(connection, request.relation());
            SqlText sql = database.dialect().sql(connection);
            ReadDraft draft = new ReadDraft(database, new SourceRows(connection, sql, request), request, columns);
            if (draft.window().map(Window::from).isPresent()) {
                return draft.toPlan(List.of(WINDOW + draft.watermark()), null, null);
            }
            RowAccess.Layout layout = access.layout(connection, request.relation());
            SourceRows all = new SourceRows(connection, sql, ReadRequest.everything(request.relation()));
            List<String> ranges = new KeyRanges(all, database.dialect(), columns, layout).conditions(readers);
            return draft.toPlan(
                    ranges.isEmpty() ? List.of(WHOLE) : ranges,
                    draft.condition() == null ? layout.estimatedRows() : null,
                    null);
        });
        return new Planned(plan, () -> {});
    }

    @Override
    public long read(TableRead read, String split, RowSink sink, Cancellation cancellation) {
        String watermark = split.startsWith(WINDOW) ? split.substring(WINDOW.length()) : null;
        String condition = split.equals(WHOLE) || watermark != null
                ? read.condition()
                : read.condition() == null ? split : split + " AND " + read.condition();
        return database.inTransaction(cancellation, connection -> {
            read.requireUnchanged(access.describeAgain(connection, read));
            RowAccess.Scan scan = access.scan(connection, read, condition, watermark);
            if (scan.unsteady() == null) {
                return read(connection, read, scan, sink, cancellation);
            }
            RowDigest first = new RowDigest(read.columns().size(), sink);
            RowDigest second = new RowDigest(read.columns().size(), null);
            long rows = read(connection, read, scan, first, cancellation);
            read(connection, read, scan, second, cancellation);
            if (!first.hasSameRowsAs(second)) {
                throw ErrorCode.SNAPSHOT_LOST.exception(
                        "two reads gave different rows, so without a snapshot some may have been missed or repeated",
                        scan.unsteady());
            }
            return rows;
        });
    }

    private long read(
            Connection connection, TableRead read, RowAccess.Scan scan, RowSink sink, Cancellation cancellation)
            throws SQLException {
        long rows;
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(access.fetchRows(read.columns()));
            rows = copy(statement.executeQuery(scan.select()), read.columns(), sink, cancellation, connection);
        }
        // Not every database keeps a table's columns as they are between two statements.
        read.requireUnchanged(access.describeAgain(connection, read));
        return rows;
    }

    private long copy(
            ResultSet rows, List<SourceColumn> columns, RowSink sink, Cancellation cancellation, Connection connection)
            throws SQLException {
        RowAccess.Reader[] readers = columns.stream().map(access::reader).toArray(RowAccess.Reader[]::new);
        ColumnSink[] sinks =
                IntStream.range(0, readers.length).mapToObj(sink::column).toArray(ColumnSink[]::new);
        long count = 0;
        try {
            while (rows.next()) {
                cancellation.throwIfCancelled();
                count++;
                for (int column = 0; column < readers.length; column++) {
                    try {
                        readers[column].copy(rows, column + 1, sinks[column]);
                    } catch (ValueException e) {
                        throw e.in(columns, column, count, index -> shown(rows, index + 1));
                    }
                }
                sink.endRow();
            }
        } catch (RuntimeException e) {
            // Some drivers would receive the rest of the table before they close a statement.
            database.interrupt(connection);
            throw e;
        }
        return count;
    }

    private String shown(ResultSet rows, int position) {
        try {
            return access.shown(rows, position);
        } catch (SQLException e) {
            return "?";
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
