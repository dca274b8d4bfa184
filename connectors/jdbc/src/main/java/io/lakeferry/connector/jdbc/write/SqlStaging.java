package io.lakeferry.connector.jdbc.write;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stages one attempt at a split, a batch at a time: in a table of its own, or directly in a new table that has no name yet. */
final class SqlStaging implements Staging {
    /** Rows are numbered within their split. */
    private static final int ROW_NUMBER_BITS = 40;

    private static final Column ROW =
            Column.inDatabase(StagingTables.ROW, Scalar.LONG, SqlColumn.nullable(SqlType.holding(Scalar.LONG)));

    /** Lends its bytes without a copy. */
    private static final class Batch extends ByteArrayOutputStream {
        ByteBuffer content() {
            return ByteBuffer.wrap(buf, 0, count);
        }
    }

    private record Place(TableName table, boolean direct, List<Column> columns, List<String> names) {}

    private final SqlDestination destination;
    private final Load load;
    private final int split;
    private final int attempt;
    private final Place place;
    private final Batch batch = new Batch();

    /** Lasts for a batch or, where the rows go directly, for the whole split. */
    private Database.@Nullable Transaction transaction;

    private int batches;
    private long rows;
    private long bytes;
    private boolean finished;

    SqlStaging(SqlDestination destination, Load load, int split, int attempt) {
        this.destination = destination;
        this.load = load;
        this.split = split;
        this.attempt = attempt;
        this.place = destination.inSession(session -> create(session, load, split, attempt));
    }

    private static Place create(Session session, Load load, int split, int attempt) throws SQLException {
        StagingTables staging = new StagingTables(session, session.withSchemaCreated(load.table()), load);
        if (staging.isDirect(attempt)) {
            session.ensure(unused -> session.find(staging.shared()).isPresent(), unused -> {
                new TableDdl(session, load, staging.shared()).create();
                return true;
            });
            return new Place(
                    staging.shared(),
                    true,
                    load.columns(),
                    load.columns().stream()
                            .map(column -> session.name(column.name()))
                            .toList());
        }
        staging.create(staging.of(split, attempt));
        session.connection().commit();
        List<Column> columns = new ArrayList<>(load.batchColumns());
        List<String> names = new ArrayList<>(IntStream.range(0, columns.size())
                .mapToObj(StagingTables::column)
                .toList());
        if (load.settings().matchesRows()) {
            columns.add(ROW);
            names.add(ROW.name());
        }
        return new Place(staging.of(split, attempt), false, columns, names);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        batch.write(source, offset, length);
    }

    @Override
    public void endBatch() {
        if (transaction == null) {
            transaction = destination.begin();
        }
        WriteDialect dialect = destination.dialect();
        try (BatchRows content = new BatchRows(
                batch.content(),
                place.columns(),
                place.names(),
                load.batchColumns().size(),
                ((long) split << ROW_NUMBER_BITS) + rows)) {
            long taken = transaction.run(
                    new Cancellation(),
                    connection -> dialect.bulkLoad(connection, dialect.sql().table(place.table()), content));
            StagedSplit.requireSameRows(content.count(), taken);
            rows += taken;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!place.direct()) {
            commit();
        }
        batches++;
        bytes += batch.size();
        batch.reset();
    }

    private void commit() {
        try (Database.Transaction ending = transaction) {
            transaction = null;
            if (ending != null) {
                ending.run(new Cancellation(), connection -> {
                    connection.commit();
                    return true;
                });
            }
        }
    }

    @Override
    public StagedSplit finish() {
        commit();
        finished = true;
        return new StagedSplit(split, attempt, batches, rows, bytes);
    }

    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
        }
        if (!finished && !place.direct()) {
            destination.withSession(session -> StagingTables.drop(session, List.of(place.table())));
        }
    }
}
