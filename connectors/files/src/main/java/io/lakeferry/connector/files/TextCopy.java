package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Json;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the good rows of a text file to a sink or, for the table that holds them, the bad ones. */
final class TextCopy {
    private static final int MAX_KEPT_CHARACTERS = 100_000;

    private final TextFile file;
    private final RowParser parser;
    private final Relation.Files relation;
    private final RowSink sink;
    private final Map<String, FieldValue> byName = new HashMap<>();
    private final Map<String, Optional<Object>> constants;

    /** One for each column of the sink. */
    private final FieldValue[] written;

    private final ColumnSink[] sinks;

    /** For each cell of the file; null where it is not copied. */
    private final List<@Nullable FieldValue> byCell = new ArrayList<>();

    private long rows;

    /** @param constants what the file's path gives to the columns that it lacks */
    TextCopy(
            TextFile file,
            RowParser parser,
            Relation.Files relation,
            TableRead read,
            Map<String, Optional<Object>> constants,
            RowSink sink) {
        this.file = file;
        this.parser = parser;
        this.relation = relation;
        this.sink = sink;
        this.constants = constants;
        for (TextField field : Json.parse(requireNonNull(read.condition()), TextField[].class)) {
            byName.put(
                    Column.fold(field.name()),
                    new FieldValue(field, relation.settings().dateFormat()));
        }
        this.written = read.columns().stream().map(this::valueOf).toArray(FieldValue[]::new);
        this.sinks = IntStream.range(0, written.length).mapToObj(sink::column).toArray(ColumnSink[]::new);
    }

    private FieldValue valueOf(SourceColumn column) {
        String name = Column.fold(column.name());
        FieldValue value = relation.badRowsOf() == null && byName.containsKey(name)
                ? byName.get(name)
                : new FieldValue(new TextField(column.name(), column.type(), '.', false), null);
        try {
            value.fix(
                    relation.badRowsOf() == null
                            ? (String) constants
                                    .getOrDefault(name, Optional.empty())
                                    .orElse(null)
                            : null);
        } catch (ValueException e) {
            throw e.at(column.name()).at(file.path()).exception();
        }
        return value;
    }

    long rows() {
        return rows;
    }

    void accept(TextRow row) {
        boolean setsAside = relation.settings().setsRowsAside();
        if (row.fault() != null && !setsAside) {
            throw TextTable.badRow(file, row);
        }
        String fault = row.fault() != null ? row.fault() : convert(row, setsAside);
        if (relation.badRowsOf() == null ? fault != null : fault == null) {
            return;
        }
        if (fault != null) {
            String content = parser.source();
            written[0].fix(file.path());
            written[1].fix(Long.toString(row.line()));
            written[2].fix(fault);
            written[3].fix(content.substring(0, Math.min(content.length(), MAX_KEPT_CHARACTERS))
                    .replace('\0', '\uFFFD'));
        }
        int column = 0;
        try {
            for (; column < written.length; column++) {
                written[column].writeTo(sinks[column]);
            }
        } catch (ValueException e) {
            throw e.at(written[column].name())
                    .at(file.path() + ":" + row.line())
                    .exception();
        }
        sink.endRow();
        rows++;
    }

    /** Returns what is wrong with the row, if anything. */
    private @Nullable String convert(TextRow row, boolean setsAside) {
        while (byCell.size() < parser.names().size()) {
            byCell.add(byName.get(Column.fold(parser.names().get(byCell.size()))));
        }
        for (int cell = 0; cell < byCell.size(); cell++) {
            FieldValue value = byCell.get(cell);
            if (value == null) {
                continue;
            }
            try {
                value.take(row, cell);
            } catch (ValueException e) {
                if (!setsAside) {
                    throw e.at(value.name())
                            .at(file.path() + ":" + row.line())
                            .withDetail(ValueText.shown(row.text(cell)))
                            .exception();
                }
                return "column " + value.name() + ": " + e.getMessage();
            }
        }
        return null;
    }
}
