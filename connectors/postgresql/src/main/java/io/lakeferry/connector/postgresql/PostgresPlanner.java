package io.lakeferry.connector.postgresql;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.connector.jdbc.ReadDraft;
import io.lakeferry.connector.jdbc.SourceRows;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Window;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plans one read, in a transaction that holds the relation's locks and, if the plan has one, its snapshot. */
final class PostgresPlanner {
    private static final List<String> WHOLE = List.of("true");

    /** More rows than this at the top of a window are quicker to copy than to digest. */
    private static final int MAX_DIGESTED_ROWS = 10_000;
    /** Fewer rows than this are read by one split, if an index leads to them. */
    private static final long MIN_ROWS_TO_SPLIT = 250_000;

    private static final Pattern ESTIMATE = Pattern.compile(" rows=(\\d{1,18}) ");

    private final Connection connection;
    private final Relation relation;
    private final boolean followsLog;
    private final SourceRows rows;
    private final ReadDraft draft;

    PostgresPlanner(Database database, Connection connection, PostgresTypes types, ReadRequest request)
            throws SQLException {
        this.connection = connection;
        this.relation = request.relation();
        this.followsLog = request.settings().followsLog();
        this.rows = new SourceRows(connection, PostgresDialect.SQL, request);
        this.draft = new ReadDraft(
                database,
                rows,
                request,
                RelationShape.lockAndDescribe(connection, relation, types).columns());
    }

    ReadPlan plan(int readers) throws SQLException {
        String snapshot = digest();
        if (draft.isIdle()) {
            return draft.toPlan(WHOLE, null, null);
        }
        if (!(relation instanceof Relation.Table table)) {
            return whole(null, snapshot);
        }
        HeapLayout layout = HeapLayout.of(connection, table.name());
        List<String> splits = layout.splitConditions(readers);
        Long estimate = layout.estimatedRows();
        if (draft.condition() != null) {
            String plan = explain();
            Matcher found = ESTIMATE.matcher(plan);
            estimate = found.find() ? Long.valueOf(found.group(1)) : null;
            splits = plan.contains("Seq Scan") || estimate == null || estimate >= MIN_ROWS_TO_SPLIT ? splits : WHOLE;
        }
        if (splits.size() < 2 && !followsLog) {
            return whole(estimate, snapshot);
        }
        SharedSnapshot shared = followsLog
                ? SharedSnapshot.exportForLog(connection, layout.memberCondition())
                : snapshot == null
                        ? SharedSnapshot.export(connection, layout.memberCondition())
                        : new SharedSnapshot(snapshot, layout.memberCondition(), null);
        // A partition attached since the layout was read is in the snapshot but not in the member condition.
        if (!Objects.equals(HeapLayout.of(connection, table.name()).memberCondition(), layout.memberCondition())) {
            throw ErrorCode.SNAPSHOT_LOST.exception(
                    "the table's partitions changed while it was planned", "Run the job again.");
        }
        return draft.toPlan(splits.size() < 2 ? WHOLE : splits, estimate, Json.toText(shared));
    }

    Optional<Window> idleWindow() throws SQLException {
        if (draft.mayBeIdle()) {
            digest();
        }
        return draft.window().filter(Window::idle);
    }

    private ReadPlan whole(@Nullable Long estimate, @Nullable String snapshot) throws SQLException {
        return draft.toPlan(
                WHOLE, estimate, snapshot == null ? null : Json.toText(new SharedSnapshot(snapshot, "true", null)));
    }

    /** Digests the rows that the next run will see again, and returns the snapshot in which they must then be read. */
    private @Nullable String digest() throws SQLException {
        String select = draft.selectNextWindow().orElse(null);
        return select == null
                ? null
                : rows.query(
                                "SELECT pg_export_snapshot(), count(*), sum(hashtextextended((digested.*)::text, 0)) FROM ("
                                        + select + " LIMIT " + (MAX_DIGESTED_ROWS + 1) + ") AS digested",
                                row -> {
                                    if (!row.next() || row.getLong(2) > MAX_DIGESTED_ROWS) {
                                        return Optional.<String>empty();
                                    }
                                    draft.setDigest(row.getLong(2) + " " + row.getString(3));
                                    return Optional.of(row.getString(1));
                                })
                        .orElse(null);
    }

    private String explain() throws SQLException {
        return rows.query("EXPLAIN " + PostgresDialect.SQL.select("1", relation, draft.condition()), lines -> {
            StringBuilder plan = new StringBuilder();
            while (lines.next()) {
                plan.append(lines.getString(1));
            }
            return plan.toString();
        });
    }
}
