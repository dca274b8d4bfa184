package io.lakeferry.connector.jdbc.write;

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
import java.util.List;
import java.util.stream.Stream;

/** Stages one attempt at a split in a table of its own, a batch at a time. */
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

    private final SqlDestination destination;
    private final Load load;
    private final int split;
    private final int attempt;
    private final List<Column> columns;
    private final TableName table;
    private final Batch batch = new Batch();
    private int batches;
    private long rows;
    private long bytes;
    private boolean finished;

    SqlStaging(SqlDestination destination, Load load, int split, int attempt) {
        this.destination = destination;
        this.load = load;
        this.split = split;
        this.attempt = attempt;
        this.columns = load.settings().matchesRows()
                ? Stream.concat(load.columns().stream(), Stream.of(ROW)).toList()
                : load.columns();
        this.table = destination.inSession(session -> {
            StagingTables staging = new StagingTables(session, session.withSchemaCreated(load.table()), load);
            staging.create(staging.of(split, attempt));
            session.connection().commit();
            return staging.of(split, attempt);
        });
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        batch.write(source, offset, length);
    }

    @Override
    public void endBatch() {
        try (BatchRows content = new BatchRows(
                batch.content(), columns, load.columns().size(), ((long) split << ROW_NUMBER_BITS) + rows)) {
            rows += destination.inSession(session -> {
                long taken = session.dialect().bulkLoad(session.connection(), session.name(table), content);
                StagedSplit.requireSameRows(content.count(), taken);
                session.connection().commit();
                return taken;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        batches++;
        bytes += batch.size();
        batch.reset();
    }

    @Override
    public StagedSplit finish() {
        finished = true;
        return new StagedSplit(split, attempt, batches, rows, bytes);
    }

    @Override
    public void close() {
        if (!finished) {
            destination.withSession(session -> StagingTables.drop(session, List.of(table)));
        }
    }
}
