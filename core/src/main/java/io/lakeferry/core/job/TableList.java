package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.lakeferry.core.type.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a job finds its tables at each run.
 *
 * @param table null if there is a query
 * @param dataSet null for all
 * @param defaults the job's, as YAML: which of them a table uses depends on its row
 */
public record TableList(
        String place,
        Side side,
        @Nullable NamePattern table,
        @Nullable String query,
        @Nullable String dataSet,
        String defaultsPlace,
        String defaults) {

    public enum Side {
        SOURCE,
        DESTINATION;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One enabled row. It travels as an array, as thousands share a message.
     *
     * @param label what messages call it
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Row(
            String label,
            @Nullable String schema,
            String table,
            @Nullable String targetSchema,
            @Nullable String targetTable,
            Map<String, String> settings) {}

    public List<TableEntry> entries(List<Row> rows) {
        Map<String, YamlValue> defaultValues =
                YamlValue.parse(defaultsPlace, "defaults", defaults).entries("");
        return rows.stream().map(row -> entry(row, defaultValues)).toList();
    }

    private TableEntry entry(Row row, Map<String, YamlValue> defaultValues) {
        String rowPlace = place + ", " + row.label();
        Map<String, YamlValue> own = new HashMap<>();
        row.settings()
                .forEach((key, text) -> own.put(
                        key,
                        key.equals("key")
                                ? YamlValue.of(
                                        rowPlace,
                                        key,
                                        Stream.of(text.split(",", -1))
                                                .map(String::strip)
                                                .toList())
                                : YamlValue.of(rowPlace, key, text)));
        TableName to = row.targetSchema() == null && row.targetTable() == null
                ? null
                : new TableName(
                        row.targetSchema() == null ? row.schema() : row.targetSchema(),
                        requireNonNullElse(row.targetTable(), row.table()));
        return new TableEntry.Named(
                rowPlace,
                NamePattern.literal(row.schema(), row.table()),
                to,
                SettingsReader.read(new YamlValue.Fields(YamlValue.of(rowPlace, "the row", ""), own), defaultValues));
    }
}
