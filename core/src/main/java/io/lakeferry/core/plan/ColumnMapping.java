package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.SqlLoad;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.Casts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Fits the columns of a load, one after another, to those that the destination table has. */
final class ColumnMapping {
    private final TableState state;
    private final TableSettings settings;
    private final boolean replaces;
    private final Map<String, Column> unmatched = new LinkedHashMap<>();
    private final Map<String, String> wantedNames = new HashMap<>();
    private final List<Column> columns = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final @Nullable SqlColumnMapping sql;
    private int lastId;

    ColumnMapping(TableState state, TableSettings settings) {
        this.state = state;
        this.settings = settings;
        this.replaces = settings.write() == WriteMode.OVERWRITE || state.reset() == Reset.REPLACE;
        this.lastId = requireNonNullElse(state.lastColumnId(), 0);
        this.sql = state.sql() == null
                ? null
                : new SqlColumnMapping(state.sql(), state.exists(), change -> changed(change, ""));
        // A database's table keeps its columns, as views and grants depend on them.
        if (state.reset() != Reset.REPLACE || sql != null) {
            state.columns().forEach(column -> unmatched.put(column.foldedName(), column));
        }
    }

    Column addCopied(SourceColumn from, ColumnSettings.Rule rule) {
        ColumnType cast = rule.type();
        if (cast != null && !Casts.exists(from.type(), cast)) {
            throw ErrorCode.INVALID_JOB
                    .problem(
                            from.type().typeName() + " cannot be cast to " + cast.typeName(),
                            "Choose another type, or copy a query that converts the column.")
                    .at("column " + from.name())
                    .exception();
        }
        String name = requireNonNullElse(rule.as(), from.name());
        Column present = unmatched.get(Column.fold(state.allowedName(name)));
        ColumnType uncast = sql == null ? storedType(from.type(), present) : from.type();
        return add(
                name,
                requireNonNullElse(cast, uncast),
                settings.listsChanges()
                        ? SqlColumnMapping.origin(from, cast).withNotNull(false)
                        : SqlColumnMapping.origin(from, cast));
    }

    /** A time without a zone is stored as a plain timestamp unless the job or the table says otherwise. */
    private ColumnType storedType(ColumnType type, @Nullable Column present) {
        if (!type.valueType().isTimestamp()) {
            return type;
        }
        ColumnType existing = present == null ? null : present.type().valueType();
        boolean zoneless = type.valueType() == Scalar.TIMESTAMP_NTZ
                && (settings.storage().timestampNtz()
                        || (state.folder() != null && state.folder().keepsZonelessTimes())
                        || existing == Scalar.TIMESTAMP_NTZ);
        ColumnType stored = existing != null && existing.isTimestamp() && !replaces
                ? existing
                : zoneless ? Scalar.TIMESTAMP_NTZ : Scalar.TIMESTAMP;
        return type instanceof ColumnType.Array ? new ColumnType.Array(stored) : stored;
    }

    Column addConstant(String name, ColumnType type) {
        Column column = add(name, type, SqlColumn.nullable(SqlType.holding(type)));
        if (type == Scalar.BOOLEAN && column.type() != type) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the destination's column " + column.name() + " is not a boolean", "Alter or drop it.");
        }
        return column;
    }

    private Column add(String wantedName, ColumnType type, SqlColumn origin) {
        String name = state.allowedName(wantedName);
        String rival = wantedNames.put(Column.fold(name), wantedName);
        if (rival != null) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the columns '" + rival + "' and '" + wantedName + "' would both be named " + name,
                    "Give one of them another name: with 'as' under 'columns', or in the query.");
        }
        if (!name.equals(wantedName)) {
            notes.add("column '" + wantedName + "' is named " + name);
        }
        Column present = unmatched.remove(Column.fold(name));
        if (present == null && state.exists() && state.reset() != Reset.REPLACE) {
            changed("column " + name + " is new", ", and NULL in older rows");
        }
        Column column;
        if (sql != null) {
            column = sql.fit(name, type, origin, present);
            if (column.declared().filling() == SqlColumn.Filling.COMPUTED) {
                notes.add("column " + column.name() + " is computed by the destination, and not copied");
            }
        } else if (present == null) {
            column = create(name, type);
        } else if (replaces) {
            if (!present.type().equals(type)) {
                changed("column " + name + " is now " + type.typeName(), "");
            }
            column = present.name().equals(name) && present.type().equals(type)
                    ? new Column(name, type, true, null, present.stored(), null)
                    : create(name, type);
        } else {
            column = follow(present, type);
        }
        columns.add(column);
        return column;
    }

    private Column create(String name, ColumnType type) {
        return new Column(
                name,
                type,
                true,
                null,
                state.lastColumnId() == null ? null : new Column.Stored(++lastId, "col-" + UUID.randomUUID()),
                null);
    }

    private Column follow(Column present, ColumnType type) {
        // A date that used to be a timestamp has lost its time of day.
        if (present.type().equals(type) || (Casts.widens(type, present.type()) && type.valueType() != Scalar.DATE)) {
            return present;
        }
        if (!Casts.widens(present.type(), type)) {
            throw ErrorCode.SCHEMA_MISMATCH
                    .problem(
                            "the source gives " + type.typeName() + ", but the destination has "
                                    + present.type().typeName(),
                            "Cast it with 'type' under 'columns', or start the table over with 'lakeferry reset'.")
                    .at("column " + present.name())
                    .exception();
        }
        changed(
                "column " + present.name() + " widens from " + present.type().typeName() + " to " + type.typeName(),
                "");
        return present.withType(type);
    }

    private void changed(String change, String consequence) {
        if (settings.columns().frozen() && state.reset() != Reset.REPLACE) {
            throw ErrorCode.SCHEMA_MISMATCH.exception(
                    "the schema is frozen, but " + change,
                    "Undo the change, leave the column out under 'columns', or remove 'freezeSchema'.");
        }
        if (!replaces || sql != null) {
            notes.add(replaces ? change : change + consequence);
        }
    }

    /** All columns, once the last has been added. */
    List<Column> finish() {
        for (Column missing : unmatched.values()) {
            if (sql == null ? !missing.nullable() && !replaces : !sql.leaveOut(missing)) {
                throw ErrorCode.SCHEMA_MISMATCH.exception(
                        "the source lacks the destination's NOT NULL column " + missing.name(),
                        "Copy a query that supplies it, or "
                                + (sql == null ? "use 'write: overwrite'." : "give the column a default."));
            }
            if (sql != null && !sql.wasCopied(missing)) {
                continue;
            }
            Bookmark last = state.bookmark();
            // A column that only the destination ever had is no change of the source.
            if (!settings.columns().frozen()
                    || last == null
                    || replaces
                    || last.columns().stream().anyMatch(group -> group.contains(missing.foldedName()))) {
                changed("column " + missing.name() + " is not in the source", ", and NULL in new rows");
            }
        }
        return columns;
    }

    /** What the user should know about the differences. */
    List<String> notes() {
        return notes;
    }

    @Nullable
    SqlLoad toSqlLoad() {
        return sql == null ? null : sql.toLoad();
    }
}
