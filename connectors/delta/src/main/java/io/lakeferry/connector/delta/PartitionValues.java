package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values of a partition as the log spells them, by the stored names of their columns. */
final class PartitionValues {
    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
    /** The log says which partition a file is in, so the name of its folder may be cut to what every disk allows. */
    private static final int MAX_FOLDER_CHARACTERS = 30;

    private PartitionValues() {}

    /** By the folded names of the columns. */
    static Map<String, Optional<Object>> parse(List<Column> columns, Map<String, @Nullable String> spelled) {
        Map<String, Optional<Object>> values = new HashMap<>();
        for (Column column : columns) {
            String text = spelled.get(column.storedName());
            try {
                values.put(
                        column.foldedName(),
                        text == null || text.isEmpty()
                                ? Optional.empty()
                                : Optional.of(
                                        column.type() == Scalar.BINARY
                                                ? text.getBytes(UTF_8)
                                                : ValueText.parse(column.type(), text)));
            } catch (ValueException e) {
                throw ErrorCode.TABLE_UNSUPPORTED
                        .problem(
                                "a value of the partition column " + column.name() + " cannot be read",
                                "Rewrite that partition, or choose another 'to'.")
                        .withDetail(text)
                        .exception();
            }
        }
        return values;
    }

    static Map<String, @Nullable String> spell(List<Column> columns, List<@Nullable Object> values) {
        Map<String, @Nullable String> spelled = new LinkedHashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Object value = values.get(index);
            String text = value == null ? null : ValueText.of(column.type(), value);
            if ("".equals(text)
                    || value instanceof byte[]
                    || (column.type().isTime() && text != null && !text.matches("(?!0000)\\d{4}-.*"))) {
                throw ErrorCode.VALUE_NOT_COPYABLE
                        .problem(
                                "".equals(text)
                                        ? "Delta would read an empty text in a partition column as NULL"
                                        : "Delta cannot hold this value in a partition column",
                                "Partition by another column, or copy a query that replaces such values.")
                        .withDetail(ValueText.shown(value))
                        .at("column " + column.name())
                        .exception();
            }
            spelled.put(
                    column.storedName(),
                    text != null && column.type() == Scalar.TIMESTAMP_NTZ ? text.replace('T', ' ') : text);
        }
        return spelled;
    }

    /** Empty for a table without partitions, and otherwise ending in a slash. */
    static String folder(List<Column> columns, Map<String, @Nullable String> spelled) {
        return columns.stream()
                .map(column -> DeltaDestination.folderName(cut(column.storedName()) + "="
                                + cut(requireNonNullElse(spelled.get(column.storedName()), NULL_FOLDER)))
                        + "/")
                .collect(joining());
    }

    private static String cut(String text) {
        return text.substring(
                0, text.offsetByCodePoints(0, Math.min(MAX_FOLDER_CHARACTERS, text.codePointCount(0, text.length()))));
    }
}
