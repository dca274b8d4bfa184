package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.Json;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.source.Window;
import io.lakeferry.core.value.TextEquality;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The part of a plan that is the same for all SQL sources: which columns and rows, and how rows are told apart. */
public final class ReadDraft {
    private final Database database;
    private final SourceRows rows;
    private final ReadRequest request;
    private final Selection selection;
    private final String fingerprint;
    private @Nullable Watermark last;
    private @Nullable Window window;
    private @Nullable String condition;
    private @Nullable String nextCondition;

    /** @param columns all of the relation */
    public ReadDraft(Database database, SourceRows rows, ReadRequest request, List<SourceColumn> columns)
            throws SQLException {
        this.database = database;
        this.rows = rows;
        this.request = request;
        this.selection = Selection.of(columns, request.settings());
        SourceColumn watermark = selection.watermark();
        this.fingerprint = Json.digest(Arrays.asList(
                database.address(rows.connection()),
                withPlainSpaces(
                        request.relation() instanceof Relation.Query query
                                ? query.sql()
                                : request.relation().toString()),
                withPlainSpaces(requireNonNullElse(request.settings().where(), "")),
                new TreeSet<>(names(selection.key())),
                watermark == null ? null : watermark.name()));
        if (watermark != null) {
            findWindow(new WatermarkColumn(rows, database.dialect(), watermark));
        }
    }

    /** Indenting a query anew, or saving it with other line ends, does not make it another. */
    private static String withPlainSpaces(String sql) {
        return sql.lines().map(String::strip).collect(joining(" ")).strip();
    }

    private static List<String> names(List<SourceColumn> columns) {
        return columns.stream().map(SourceColumn::name).toList();
    }

    private void findWindow(WatermarkColumn column) throws SQLException {
        Start start = request.start();
        if (start instanceof Start.Between repair) {
            window = new Window(column.typed(repair.from()), column.typed(repair.to()), null, false, List.of());
            condition = between(column, window);
            return;
        }
        if (start instanceof Start.After after
                && (after.fingerprint() == null || fingerprint.equals(after.fingerprint()))) {
            last = after.position();
        } else if (start instanceof Start.At at) {
            last = Watermark.at(column.name(), column.typed(at.value()));
        }
        window = new WindowFinder(
                        database,
                        rows.connection(),
                        column,
                        requireNonNull(request.settings().watermark()))
                .after(last);
        condition = column.from(window.from());
        nextCondition = column.from(requireNonNull(window.next()).settled());
    }

    /** Where a key may have several rows, a repair takes them all, so that an old one does not replace the latest. */
    private @Nullable String between(WatermarkColumn column, Window repair) throws SQLException {
        String from = column.compared(">=", repair.from());
        String to = column.compared("<=", repair.to());
        String both = from == null ? to : to == null ? from : from + " AND " + to;
        if (both == null || selection.unique() || !request.settings().write().isKeyed()) {
            return both;
        }
        return "(" + both + " OR " + rows.sharesValuesWith(selection.key(), both) + ")";
    }

    /** Which rows are read; null for all. */
    public @Nullable String condition() {
        return rows.condition(condition);
    }

    /** Selects the rows that the next run will read again, if there is a next position. */
    public Optional<String> selectNextWindow() {
        return window == null || window.next() == null
                ? Optional.empty()
                : Optional.of(rows.select(rows.columns(selection.columns()), nextCondition));
    }

    /** Takes a digest of those rows, from the very snapshot that will be read. It may show that there is nothing to do. */
    public void setDigest(String ofRows) {
        Window found = requireNonNull(window);
        Watermark next = requireNonNull(found.next())
                .withDigest(Json.digest(List.of(ofRows, request.settings(), selection.columns())));
        boolean idle = mayBeIdle()
                && Objects.equals(next.digest(), requireNonNull(last).digest());
        window = new Window(found.from(), found.to(), next, idle, found.notes());
    }

    /** Whether the position would stay where it is. */
    public boolean mayBeIdle() {
        Watermark next = window == null ? null : window.next();
        return last != null
                && next != null
                && Objects.equals(next.settled(), last.settled())
                && Objects.equals(next.highest(), last.highest());
    }

    public Optional<Window> window() {
        return Optional.ofNullable(window);
    }

    public boolean isIdle() {
        return window != null && window.idle();
    }

    public ReadPlan toPlan(List<String> splits, @Nullable Long estimatedRows, @Nullable String snapshot)
            throws SQLException {
        return new ReadPlan(
                new TableRead(request.relation(), selection.columns(), condition(), snapshot),
                splits,
                estimatedRows,
                identity(),
                fingerprint,
                window,
                request.relation() instanceof Relation.Table table
                        ? database.location(rows.connection(), table.name()).orElse(null)
                        : null,
                null,
                List.of(),
                null,
                0);
    }

    private RowIdentity identity() throws SQLException {
        SourceColumn watermark = selection.columns().stream()
                .filter(column -> column.equals(selection.watermark()))
                .findFirst()
                .orElse(null);
        Map<String, TextEquality> equalities = new HashMap<>();
        if (watermark != null) {
            equalities.put(watermark.name(), TextComparison.ofOrder(watermark));
        }
        for (SourceColumn column :
                request.settings().matchesRows() && !isIdle() ? selection.key() : List.<SourceColumn>of()) {
            equalities.put(column.name(), TextComparison.ofKey(rows, database.dialect(), column));
        }
        equalities.values().removeIf(TextEquality.EXACT::equals);
        return new RowIdentity(
                names(selection.key()), selection.unique(), watermark == null ? null : watermark.name(), equalities);
    }

    /** As the source spells it. Only for a read with a window. */
    String watermark() {
        return requireNonNull(selection.watermark()).name();
    }
}
