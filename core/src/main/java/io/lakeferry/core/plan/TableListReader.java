package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueSink;
import io.lakeferry.core.value.ValueText;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a job's list of tables from a table or query. Its columns are known by name, in any letter case. */
public final class TableListReader implements RowSink {
    private static final int MAX_ROWS = 1_000_000;
    private static final int MAX_CHARACTERS = 500;
    private static final List<String> SETTINGS = List.of("read", "write", "watermark", "key");
    private static final String COLUMNS =
            "The list needs the column SourceTableName; it may have Id, DataSet, SourceSchemaName, TargetSchemaName, TargetTableName, IsEnabled, Read, Write, Watermark and Key.";

    private record Numbered(BigDecimal order, TableList.Row row) {}

    private final TableList list;
    private final List<SourceColumn> columns;
    private final Map<String, @Nullable Object> values = new HashMap<>();
    private final List<Numbered> rows = new ArrayList<>();
    private int count;

    private TableListReader(TableList list, List<SourceColumn> columns) {
        this.list = list;
        this.columns = columns;
        columns.forEach(column -> values.put(Column.fold(column.name()), null));
    }

    /** The enabled rows of the job's data set, by their Id. */
    public static List<TableList.Row> read(Source source, TableList list, Cancellation cancellation) {
        try {
            return readRows(source, list, cancellation);
        } catch (LakeferryException e) {
            Problem problem = e.problem().at(list.place());
            // A source's words for a failure do not know that the destination is being read.
            throw (list.side() == TableList.Side.SOURCE
                            ? problem
                            : problem.rewrite(
                                    text -> text.replaceFirst("^(cannot reach )?the source", "$1the destination")))
                    .exception();
        }
    }

    private static List<TableList.Row> readRows(Source source, TableList list, Cancellation cancellation) {
        try (Source.Planned planned =
                source.plan(ReadRequest.everything(relation(source, list, cancellation)), 1, cancellation)) {
            TableRead read = planned.plan().read();
            TableListReader reader = new TableListReader(list, read.columns());
            reader.requireColumn("SourceTableName");
            if (list.dataSet() != null) {
                reader.requireColumn("DataSet");
            }
            planned.plan().splits().forEach(split -> source.read(read, split, reader, cancellation));
            return reader.finish();
        }
    }

    private static Relation relation(Source source, TableList list, Cancellation cancellation) {
        NamePattern table = list.table();
        return table == null
                ? new Relation.Query(requireNonNull(list.query()))
                : TableResolver.resolve(
                                List.of(new TableEntry.Named(list.place(), table, null, TableSettings.DEFAULT)),
                                source.catalogue(cancellation))
                        .get(0)
                        .from();
    }

    private void requireColumn(String name) {
        if (!values.containsKey(Column.fold(name))) {
            throw ErrorCode.INVALID_JOB.exception("the list has no column " + name, COLUMNS);
        }
    }

    @Override
    public ColumnSink column(int index) {
        SourceColumn column = columns.get(index);
        return new ValueSink(column.type(), value -> values.put(Column.fold(column.name()), value));
    }

    @Override
    public void endRow() {
        if (++count > MAX_ROWS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the list has more than a million rows", "Give a query that selects the job's.");
        }
        if ((list.dataSet() != null
                        && !composed(list.dataSet().strip())
                                .equalsIgnoreCase(composed(requireNonNullElse(text("dataset"), ""))))
                || !isEnabled()) {
            return;
        }
        String table = text("sourcetablename");
        if (table == null) {
            throw invalid("SourceTableName is empty", "Fill it in, or switch the row off.");
        }
        if (rows.size() == Job.MAX_TABLES) {
            throw invalid(
                    "the list selects more than " + Job.MAX_TABLES + " tables",
                    "Divide it into data sets, with a job for each.");
        }
        Map<String, String> settings = new TreeMap<>();
        SETTINGS.forEach(key -> Optional.ofNullable(text(key)).ifPresent(text -> settings.put(key, text)));
        rows.add(new Numbered(
                values.get("id") instanceof Long id
                        ? BigDecimal.valueOf(id)
                        : values.get("id") instanceof BigDecimal id ? id : BigDecimal.ZERO,
                new TableList.Row(
                        label(),
                        text("sourceschemaname"),
                        table,
                        text("targetschemaname"),
                        text("targettablename"),
                        settings)));
    }

    /** Some editors save an accent apart from its letter. */
    private static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    private boolean isEnabled() {
        if (!values.containsKey("isenabled")) {
            return true;
        }
        String flag = requireNonNullElse(text("isenabled"), "0").toLowerCase(Locale.ROOT);
        if (!flag.matches("[01](\\.0+)?|true|false|[tfyn]|yes|no")) {
            throw invalid("IsEnabled is neither on nor off", "Use 1 or 0, true or false, Y or N.");
        }
        return flag.matches("[1ty].*");
    }

    /** Null if blank. Spaces around it are padding, or slips. */
    private @Nullable String text(String column) {
        Object value = values.get(column);
        String text = value == null ? "" : ValueText.of(Scalar.STRING, value).strip();
        if (text.length() > MAX_CHARACTERS) {
            throw invalid(column + " is longer than " + MAX_CHARACTERS + " characters", "Give a name alone.");
        }
        return text.isEmpty() ? null : text;
    }

    private String label() {
        return values.get("id") == null ? "row " + count : "Id " + ValueText.shown(values.get("id"));
    }

    private LakeferryException invalid(String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(label()).exception();
    }

    private List<TableList.Row> finish() {
        if (rows.isEmpty()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "the list has no enabled table"
                            + (list.dataSet() == null ? "" : " in the data set '" + list.dataSet() + "'"),
                    "Check IsEnabled, where NULL means off, and DataSet.");
        }
        return rows.stream()
                .sorted(Comparator.comparing(Numbered::order))
                .map(Numbered::row)
                .toList();
    }
}
