package io.lakeferry.core.plan;

import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The destination's columns for those of a source, one for one.
 *
 * @param notes what the user should know about the difference
 */
public record ColumnMapping(List<Column> columns, List<String> notes) {
    public static ColumnMapping of(List<SourceColumn> source, TableState state, WriteMode mode) {
        if (source.isEmpty()) {
            throw ErrorCode.SCHEMA_MISMATCH.exception("the table has no columns", "Exclude it from the job.");
        }
        Map<String, Column> existing = new LinkedHashMap<>();
        if (mode == WriteMode.APPEND) {
            state.columns().forEach(column -> existing.put(column.foldedName(), column));
        }
        boolean extendsTable = !existing.isEmpty();
        Map<String, String> sourceNames = new HashMap<>();
        List<Column> columns = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (SourceColumn from : source) {
            Column column = new Column(allowedName(from.name(), state.forbiddenCharacters()), from.type(), true);
            String rival = sourceNames.put(column.foldedName(), from.name());
            if (rival != null) {
                throw ErrorCode.SCHEMA_MISMATCH.exception(
                        "the columns '" + rival + "' and '" + from.name() + "' would both be named " + column.name(),
                        "Copy a query that gives one of them another name.");
            }
            if (!column.name().equals(from.name())) {
                notes.add("column '" + from.name() + "' is named " + column.name());
            }
            Column present = existing.remove(column.foldedName());
            if (present == null && extendsTable) {
                notes.add("column " + column.name() + " is new, and NULL in older rows");
            }
            columns.add(present == null ? column : requireSameType(present, from));
        }
        for (Column missing : existing.values()) {
            if (!missing.nullable()) {
                throw ErrorCode.SCHEMA_MISMATCH.exception(
                        "the source lacks the destination's NOT NULL column " + missing.name(),
                        "Copy a query that supplies it, or use 'write: overwrite'.");
            }
            notes.add("column " + missing.name() + " is not in the source, and NULL in new rows");
        }
        return new ColumnMapping(columns, notes);
    }

    private static Column requireSameType(Column present, SourceColumn from) {
        if (!present.type().equals(from.type())) {
            throw ErrorCode.SCHEMA_MISMATCH
                    .problem(
                            "the source gives " + from.type().typeName() + ", but the destination has "
                                    + present.type().typeName(),
                            "Copy a query that casts the column, or replace the table with 'write: overwrite'.")
                    .at("column " + from.name())
                    .exception();
        }
        return present;
    }

    private static String allowedName(String name, String forbidden) {
        String allowed = name;
        for (int i = 0; i < forbidden.length(); i++) {
            allowed = allowed.replace(forbidden.charAt(i), '_');
        }
        return allowed;
    }
}
