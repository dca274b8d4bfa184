package io.lakeferry.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.Window;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads by binary COPY. Every transaction takes its locks before its snapshot: TRUNCATE and table rewrites are not
 * MVCC-safe, so a snapshot from before a wait for one of them would see an empty table.
 */
final class PostgresSource implements Source {

    /** Partitions are read through their parent, and extensions' own tables are no one's data. */
    private static final String CATALOGUE = """
            SELECT n.nspname, c.relname,
                c.relispartition OR n.nspname = 'information_schema' OR n.nspname LIKE 'pg\\_%' OR EXISTS (
                    SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
            ORDER BY 1, 2""";

    private final Database database;
    private final PostgresTypes types;

    PostgresSource(Database database, PostgresTypes types) {
        this.types = types;
        this.database = database;
    }

    @Override
    public Catalogue catalogue(Cancellation cancellation) {
        return database.inTransaction(
                cancellation,
                connection -> Statements.catalogue(
                        connection,
                        CATALOGUE,
                        Statements.list(connection, "SELECT unnest(current_schemas(false))", row -> row.getString(1))));
    }

    @Override
    public Planned plan(ReadRequest request, int readers, Cancellation cancellation) {
        request.requireFitForDatabase();
        Database.Transaction holder = database.begin(cancellation);
        ReadPlan plan = null;
        try {
            plan = holder.run(
                    cancellation,
                    connection -> new PostgresPlanner(database, connection, types, request).plan(readers));
            return new Planned(plan, plan.read().snapshot() == null ? () -> {} : holder::close);
        } finally {
            if (plan == null || plan.read().snapshot() == null) {
                holder.close();
            }
        }
    }

    @Override
    public Optional<Window> idleWindow(ReadRequest request, Cancellation cancellation) {
        return database.inTransaction(
                cancellation, connection -> new PostgresPlanner(database, connection, types, request).idleWindow());
    }

    @Override
    public long read(TableRead read, String split, RowSink sink, Cancellation cancellation) {
        return database.inTransaction(cancellation, connection -> {
            SharedSnapshot snapshot =
                    read.snapshot() == null ? null : Json.parse(read.snapshot(), SharedSnapshot.class);
            Database.Work<RelationShape> describe =
                    locking -> RelationShape.lockAndDescribe(locking, read.relation(), types);
            RelationShape shape = (snapshot == null ? describe.run(connection) : snapshot.join(connection, describe))
                    .narrowedTo(read);
            String members = snapshot == null ? null : snapshot.memberCondition();
            String statement = shape.copyStatement(
                    snapshot != null && members == null,
                    Stream.of(split, members, read.condition())
                            .filter(Objects::nonNull)
                            .collect(joining(" AND ")));
            CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(statement);
            CopyDecoder decoder = new CopyDecoder(shape, sink);
            for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
                decoder.decode(message);
            }
            return copy.getHandledRowCount();
        });
    }

    @Override
    public void close() {
        database.close();
    }
}
