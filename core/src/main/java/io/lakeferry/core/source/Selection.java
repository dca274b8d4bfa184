package io.lakeferry.core.source;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's settings, matched to the source's columns.
 *
 * @param columns those that are copied
 * @param key empty if the table has none that is copied
 * @param unique whether that is the primary key
 */
public record Selection(
        List<SourceColumn> columns,
        List<SourceColumn> key,
        boolean unique,
        @Nullable SourceColumn watermark) {
    private static final int MAX_LISTED_COLUMNS = 30;

    public static Selection of(List<SourceColumn> all, TableSettings settings) {
        List<SourceColumn> columns = copied(all, settings.columns());
        List<SourceColumn> primary = all.stream().filter(SourceColumn::key).toList();
        List<SourceColumn> key = settings.key().isEmpty()
                ? primary
                : settings.key().stream()
                        .map(name -> find(all, name, "key"))
                        .distinct()
                        .toList();
        if (!columns.containsAll(key)
                && settings.key().isEmpty()
                && !settings.write().isKeyed()) {
            key = List.of();
        }
        key.forEach(column -> requireCopied(columns, column, "key"));
        if (key.isEmpty() && settings.write().isKeyed()) {
            throw refusal(
                    "'write: " + settings.write() + "' needs a key, and the source has no primary key",
                    "Add 'key:' with the columns that identify a row.");
        }
        WatermarkSettings wanted = settings.watermark();
        SourceColumn watermark = wanted == null ? null : find(all, wanted.column(), "watermark");
        if (watermark != null) {
            ColumnType type = watermark.type();
            if (type.exactDigits().isEmpty() && !type.isTime() && type != Scalar.STRING && type != Scalar.BINARY) {
                throw refusal(
                        "the watermark " + watermark.name() + " is of the type " + watermark.sourceType(),
                        "Choose an integer, decimal, date, timestamp, row version or text.");
            }
            if (settings.write() == WriteMode.APPEND) {
                requireCopied(columns, watermark, "watermark");
            }
        }
        return new Selection(columns, key, !primary.isEmpty() && key.containsAll(primary), watermark);
    }

    private static List<SourceColumn> copied(List<SourceColumn> all, ColumnSettings settings) {
        Map<SourceColumn, ColumnSettings.Rule> rules = new LinkedHashMap<>();
        for (ColumnSettings.Rule rule : settings.rules()) {
            if (rules.put(find(all, rule.column(), "columns"), rule) != null) {
                throw refusal("columns names " + rule.column() + " twice", "Keep one.");
            }
        }
        return (settings.onlyListed() ? rules.keySet() : all)
                .stream()
                        .filter(column ->
                                !rules.containsKey(column) || !rules.get(column).skip())
                        .toList();
    }

    /** The exact spelling wins; another letter case is taken only if it is the only one. */
    private static SourceColumn find(List<SourceColumn> all, String name, String setting) {
        List<SourceColumn> alike = all.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        return alike.stream()
                .filter(column -> alike.size() == 1 || column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> refusal(
                        setting + " names '" + name + "', which is not a column of the source",
                        (name.contains(",") ? "Put several names in brackets: [a, b]. " : "") + "Its columns are "
                                + all.stream()
                                        .limit(MAX_LISTED_COLUMNS)
                                        .map(SourceColumn::name)
                                        .collect(joining(", "))
                                + (all.size() > MAX_LISTED_COLUMNS ? " and more." : ".")));
    }

    private static void requireCopied(List<SourceColumn> columns, SourceColumn column, String role) {
        if (!columns.contains(column)) {
            throw refusal(
                    "the " + role + " column " + column.name() + " is not copied",
                    "Copy it: rows are recognised by it in the destination.");
        }
    }

    private static LakeferryException refusal(String cause, String remedy) {
        return ErrorCode.INVALID_JOB.exception(cause, remedy);
    }
}
