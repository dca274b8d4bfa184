package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.AuditColumn;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.source.Window;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.value.TextEquality;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a source's plan into a load: names, types and adds the columns, and states the position that will follow. */
final class LoadBuilder {
    private final String job;
    private final String runId;
    private final TableCopy copy;
    private final TableSettings settings;
    private final TableState state;
    private final ReadPlan plan;
    private final ColumnMapping mapping;
    private final Map<String, Column> bySourceName = new LinkedHashMap<>();
    private final List<Load.Constant> constants = new ArrayList<>();

    LoadBuilder(String job, String runId, TableCopy copy, TableState state, ReadPlan plan) {
        this.job = job;
        this.runId = runId;
        this.copy = copy;
        this.settings = copy.settings();
        this.state = state;
        this.plan = plan;
        this.mapping = new ColumnMapping(state, settings);
    }

    TablePlanner.Planned build(Instant now) {
        if (plan.read().columns().isEmpty()) {
            throw ErrorCode.SCHEMA_MISMATCH.exception("the table has no columns to copy", "Exclude it from the job.");
        }
        plan.read().columns().forEach(from -> bySourceName.put(from.name(), mapping.addCopied(from, ruleFor(from))));
        addConstants(now.truncatedTo(ChronoUnit.MICROS).toString());
        List<Column> columns = mapping.finish();
        Window window = plan.window();
        ChangeSet changes = plan.log() instanceof LogPlan.Changing log
                ? log.changes()
                        .withPartial(log.changes().partial().stream()
                                .map(name -> target(name).name())
                                .toList())
                : null;
        Load load = new Load(
                job,
                runId,
                copy.to(),
                settings,
                columns,
                Load.tokenAfter(state.token()),
                state.token(),
                state.version(),
                constants,
                identity(),
                partitionBy(columns),
                changes == null
                        && settings.read() != ReadMode.NEW_FILES
                        && (window == null || (window.from() == null && window.next() != null)),
                state.reset(),
                bookmark(),
                mapping.toSqlLoad(),
                changes);
        return new TablePlanner.Planned(
                load,
                Stream.of(mapping.notes(), plan.notes(), window == null ? List.<String>of() : window.notes())
                        .flatMap(List::stream)
                        .toList());
    }

    /** A rule that spells another column's name exactly is not this one's. */
    private ColumnSettings.Rule ruleFor(SourceColumn from) {
        ColumnSettings.Rule rule = settings.columns().ruleFor(from.name());
        boolean anothers = !rule.column().equals(from.name())
                && (rule.skip()
                        || plan.read().columns().stream()
                                .anyMatch(other -> other.name().equals(rule.column())));
        return anothers ? new ColumnSettings.Rule(from.name(), null, null, false) : rule;
    }

    private void addConstants(String now) {
        // A table that follows a log keeps to the source's clock.
        LogPosition position = plan.log() == null ? null : plan.log().next();
        String since = position == null ? now : position.time().toString();
        if (settings.listsChanges()) {
            requireInTable(addConstant(Load.CHANGE_OPERATION, Scalar.STRING, "load"), "change");
            requireInTable(
                    addConstant(Load.CHANGE_POSITION, Scalar.STRING, position == null ? null : position.since()),
                    "change");
            requireInTable(addConstant(Load.CHANGE_TIME, Scalar.TIMESTAMP, since), "change");
        }
        if (settings.write() == WriteMode.HISTORY) {
            requireInTable(addConstant(Load.VALID_FROM, Scalar.TIMESTAMP, since), "history");
            requireInTable(addConstant(Load.VALID_TO, Scalar.TIMESTAMP, null), "history");
            requireInTable(addConstant(Load.IS_CURRENT, Scalar.BOOLEAN, "true"), "history");
        }
        if (settings.deleteFlag() != null) {
            addConstant(settings.deleteFlag(), Scalar.BOOLEAN, "false");
        }
        Window window = plan.window();
        for (AuditColumn audit : settings.columns().audit()) {
            AuditColumn.Fact fact = audit.fact();
            String text = fact == null
                    ? audit.constant()
                    : switch (fact) {
                        case EXTRACTION_TIME -> now;
                        case JOB -> job;
                        case RUN -> runId;
                        case WINDOW_START -> window == null ? null : window.from();
                        case WINDOW_END -> window == null ? null : window.to();
                        case SOURCE -> copy.from().toString();
                    };
            addConstant(
                    audit.name(), fact == AuditColumn.Fact.EXTRACTION_TIME ? Scalar.TIMESTAMP : Scalar.STRING, text);
        }
    }

    private Column addConstant(String name, ColumnType type, @Nullable String text) {
        Column column = mapping.addConstant(name, type);
        boolean isTime = column.valueMeaning().isTimestamp() && type.isTimestamp();
        constants.add(new Load.Constant(
                text != null && isTime ? column.fitted(Instant.parse(text)).toString() : text));
        return column;
    }

    private boolean keepsRows() {
        return !state.empty() && settings.write() != WriteMode.OVERWRITE && state.reset() != Reset.REPLACE;
    }

    /** Rows that lack such a column would not be recognised, and so would be doubled. */
    private void requireInTable(Column column, String role) {
        if (column.sql() != null && column.sql().filling() == SqlColumn.Filling.COMPUTED) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the destination computes the " + role + " column " + column.name()
                            + ", so its rows cannot be recognised",
                    "Make it an ordinary column there; a row version as binary(8).");
        }
        if (keepsRows() && Column.find(state.columns(), column.name()).isEmpty()) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the destination's rows lack the " + role + " column " + column.name(),
                    "Name the column as the destination does, or start the table over with 'lakeferry reset'.");
        }
    }

    private Column target(String sourceName) {
        return requireNonNull(bySourceName.get(sourceName));
    }

    private RowIdentity identity() {
        RowIdentity source = plan.identity();
        if (settings.matchesRows()) {
            source.key().forEach(name -> requireInTable(target(name), "key"));
        }
        Column watermark = source.watermark() == null ? null : target(source.watermark());
        if (watermark != null && settings.write() == WriteMode.APPEND) {
            requireInTable(watermark, "watermark");
        }
        Map<String, TextEquality> equalities = new HashMap<>();
        for (SourceColumn from : plan.read().columns()) {
            TextEquality equality = from.type().exactDigits().isPresent()
                    ? TextEquality.NUMERIC
                    : source.equalities().get(from.name());
            if (equality != null
                    && target(from.name()).type() == Scalar.STRING
                    && source.version().contains(from.name())) {
                equalities.put(target(from.name()).name(), equality);
            }
        }
        return new RowIdentity(
                source.key().stream().map(name -> target(name).name()).toList(),
                source.unique(),
                watermark == null ? null : watermark.name(),
                equalities);
    }

    /** Without the setting, a table stays partitioned as it is. */
    private List<String> partitionBy(List<Column> columns) {
        boolean fresh = !state.exists() || settings.write() == WriteMode.OVERWRITE || state.reset() == Reset.REPLACE;
        List<String> wanted = settings.storage().partitionBy().stream()
                .map(name -> partitionColumn(columns, name).name())
                .distinct()
                .toList();
        if (wanted.isEmpty()) {
            return !fresh
                    ? state.partitionBy()
                    : state.partitionBy().stream()
                            .flatMap(name -> Column.find(columns, name).stream())
                            .map(Column::name)
                            .toList();
        }
        if (!fresh && !wanted.equals(state.partitionBy())) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the destination table is "
                            + (state.partitionBy().isEmpty()
                                    ? "not partitioned"
                                    : "partitioned by " + String.join(", ", state.partitionBy())),
                    "Remove partitionBy, or start the table over with 'lakeferry reset'.");
        }
        if (wanted.size() == columns.size()) {
            throw ErrorCode.INVALID_JOB.exception("partitionBy names every column", "Leave at least one out.");
        }
        return wanted;
    }

    private Column partitionColumn(List<Column> columns, String name) {
        Column column = Column.find(columns, state.allowedName(name))
                .or(() -> Optional.ofNullable(bySourceName.get(name)))
                .orElseThrow(() -> ErrorCode.INVALID_JOB.exception(
                        "partitionBy names '" + name + "', which is not a column of the destination",
                        "Name a column that is copied, or an audit column."));
        if (column.type() instanceof ColumnType.Array || column.type() == Scalar.BINARY) {
            throw ErrorCode.INVALID_JOB.exception(
                    "partitionBy names " + name + ", of the type "
                            + column.type().typeName(),
                    "Choose a date, a number or text with few different values.");
        }
        return column;
    }

    private Bookmark bookmark() {
        Bookmark last = state.bookmark();
        Window window = plan.window();
        Watermark watermark =
                window == null ? null : window.next() == null && last != null ? last.watermark() : window.next();
        Set<String> unseen =
                bySourceName.values().stream().map(Column::foldedName).collect(toCollection(LinkedHashSet::new));
        List<List<String>> before = !keepsRows()
                ? List.of()
                : last != null && !last.columns().isEmpty()
                        ? last.columns()
                        : List.of(
                                state.columns().stream().map(Column::foldedName).toList());
        List<List<String>> groups = new ArrayList<>();
        before.forEach(group -> groups.add(group.stream().filter(unseen::remove).toList()));
        groups.add(List.copyOf(unseen));
        groups.removeIf(List::isEmpty);
        // Verification has no place in the log, and needs the table's.
        LogPosition log =
                plan.log() != null ? plan.log().next() : last != null && settings.followsLog() ? last.log() : null;
        return new Bookmark(settings.write(), plan.fingerprint(), watermark, log, groups, null, plan.files());
    }
}
