package io.lakeferry.connector.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.View;
import io.lakeferry.connector.delta.DeltaTable;
import io.lakeferry.core.Json;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** RFC 4180 in UTF-8, with a header. Text is always quoted, and NULL is an empty field without quotes. */
record CsvExport(char delimiter, boolean escapesFormulas) implements Export {
    /** Apostrophes before the sign get one more too, so that taking one off always gives the value back. */
    private static final Pattern FORMULA = Pattern.compile("'*[\t\r]|'*\\s*[-=+@]");

    @Override
    public String extension() {
        return "csv";
    }

    @Override
    public boolean keepsNames() {
        return true;
    }

    @Override
    public void write(DeltaTable.File file, List<Column> columns, OutputStream output) throws IOException {
        CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(delimiter)
                .quoteStrategy(new QuoteStrategy() {
                    @Override
                    public boolean quoteEmpty(int line, int column) {
                        return true;
                    }

                    @Override
                    public boolean quoteValue(int line, int column, String value) {
                        return line == 1 || columns.get(column).type() == ColumnType.Scalar.STRING;
                    }
                })
                .build(output);
        csv.writeRecord(columns.stream().map(column -> guarded(column.name())).toList());
        @Nullable String[] fields = new String[columns.size()];
        RowReader.read(file.data(), file.rows(), View.of(columns), step -> {
            List<List<@Nullable Object>> values =
                    IntStream.range(0, columns.size()).mapToObj(step::values).toList();
            for (int row = 0; row < step.count(); row++) {
                for (int column = 0; column < fields.length; column++) {
                    fields[column] =
                            spell(columns.get(column).type(), values.get(column).get(row));
                }
                csv.writeRecord(fields);
            }
        });
        csv.flush();
    }

    private @Nullable String spell(ColumnType type, @Nullable Object value) {
        if (value instanceof List<?> elements) {
            return Json.toText(elements.stream()
                    .map(element -> element == null || element instanceof Number || element instanceof Boolean
                            ? element
                            : ValueText.of(type.valueType(), element))
                    .toList());
        }
        return value == null ? null : value instanceof String text ? guarded(text) : ValueText.of(type, value);
    }

    /** A spreadsheet would run such a text as a formula, quoted or not. */
    private String guarded(String text) {
        return escapesFormulas
                        && !text.isEmpty()
                        && !Character.isLetterOrDigit(text.charAt(0))
                        && FORMULA.matcher(text).lookingAt()
                ? "'" + text
                : text;
    }
}
