package io.lakeferry.connector.jdbc.log;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.ReadDraft;
import io.lakeferry.connector.jdbc.SourceRows;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Drift;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.Window;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds a vendor's log to its source: decides whether a table is loaded or goes on, and places a load in the log. */
public final class LoggedSource implements Source {
    private static final List<String> CHANGES = List.of("changes");

    /** @param resumed null if the table has no position to go on from */
    private record Review(TableShape shape, @Nullable ReadPlan resumed, Optional<Drift> drift) {}

    private final Source plain;
    private final Database database;
    private final Function<LogSettings, SqlLog> logs;

    public LoggedSource(Source plain, Database database, Function<LogSettings, SqlLog> logs) {
        this.plain = plain;
        this.database = database;
        this.logs = logs;
    }

    @Override
    public SqlLog log(LogSettings settings) {
        return logs.apply(settings);
    }

    @Override
    public Planned plan(ReadRequest request, int readers, Cancellation cancellation) {
        if (!(request.start() instanceof Start.InLog start)) {
            return plain.plan(request, readers, cancellation);
        }
        Review review = database.inTransaction(cancellation, connection -> review(connection, request, start));
        ReadPlan resumed = review.resumed();
        if (resumed == null) {
            return load(request, start, review.shape(), readers, cancellation);
        }
        Drift drift = review.drift().orElse(null);
        if (drift != null && drift.interrupts(request)) {
            return drift.reload(this, request, readers, cancellation);
        }
        return new Planned(
                drift == null
                        ? resumed
                        : resumed.withNote(drift.reason() + "; rows that the log does not show stay as they are"),
                () -> {});
    }

    private Review review(Connection connection, ReadRequest request, Start.InLog start) throws SQLException {
        SqlLog log = log(start.settings());
        Relation.Table table = (Relation.Table) request.relation();
        List<SourceColumn> columns = log.describe(connection, table);
        Selection selection = Selection.of(columns, request.settings());
        Prerequisites missing = new Prerequisites();
        log.check(connection, table.name(), selection, missing);
        missing.requireUnquotedNames(table.name(), selection);
        missing.throwIfAny();
        LogPosition position = start.position();
        ReadPlan plan = position == null
                ? null
                : new ReadDraft(
                                database,
                                new SourceRows(connection, database.dialect().sql(connection), request),
                                request,
                                columns)
                        .toPlan(CHANGES, null, null);
        if (position == null
                || plan == null
                || (start.fingerprint() != null && !start.fingerprint().equals(plan.fingerprint()))) {
            if (!start.trial()) {
                log.prepare(connection, table.name());
            }
            return new Review(
                    TableShape.of(log.facts(connection, table.name(), null), columns, selection, null),
                    null,
                    Optional.empty());
        }
        TableShape before = Json.parse(position.shape(), TableShape.class);
        TableShape.Facts facts = log.facts(connection, table.name(), before);
        TableShape shape = TableShape.of(facts, columns, selection, before);
        Optional<Problem> gap = log.gapAfter(connection, table.name(), position);
        if (gap.isPresent()) {
            throw gap.get().exception();
        }
        return new Review(
                shape,
                plan.withLog(new LogPlan.Resuming(position.withShape(Json.toText(shape)))),
                shape.driftSince(before, facts, selection));
    }

    private Planned load(
            ReadRequest request, Start.InLog start, TableShape shape, int readers, Cancellation cancellation) {
        SqlLog log = log(start.settings());
        TableName table = ((Relation.Table) request.relation()).name();
        LogPosition begun = start.trial()
                ? LogPosition.ofLoad("", "", Instant.now(), false, null)
                : database.inTransaction(cancellation, connection -> log.begin(connection, table, cancellation));
        Planned planned = plain.plan(request.startingAt(new Start.Everything()), readers, cancellation);
        return new Planned(
                planned.plan()
                        .withLog(new LogPlan.Loading(
                                log.ofLoad(begun, planned.plan()).withShape(Json.toText(shape)))),
                planned.release());
    }

    @Override
    public Catalogue catalogue(Cancellation cancellation) {
        return plain.catalogue(cancellation);
    }

    @Override
    public Optional<Window> idleWindow(ReadRequest request, Cancellation cancellation) {
        return plain.idleWindow(request, cancellation);
    }

    @Override
    public long read(TableRead read, String split, RowSink sink, Cancellation cancellation) {
        return plain.read(read, split, sink, cancellation);
    }

    @Override
    public void close() {
        plain.close();
    }
}
