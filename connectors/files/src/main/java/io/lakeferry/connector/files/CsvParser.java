package io.lakeferry.connector.files;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.lakeferry.core.error.ErrorCode;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Takes FastCSV's fields into one row, with no object per field. */
final class CsvParser extends CsvCallbackHandler<TextRow> implements RowParser {
    private final String path;
    private final CsvDialect dialect;
    private final char[][] nullTexts;
    private final TextRow row = new TextRow();
    private long linesBefore;
    private int fields;

    /** The fields up to the last that is not blank. */
    private int filled;

    CsvParser(String path, CsvDialect dialect, List<String> nullTexts) {
        this.path = path;
        this.dialect = dialect;
        this.nullTexts = nullTexts.stream().map(String::toCharArray).toArray(char[][]::new);
    }

    static CsvReader.CsvReaderBuilder builder(char delimiter, boolean spaced, char quote) {
        return CsvReader.builder()
                .fieldSeparator(delimiter + (spaced ? " " : ""))
                .quoteCharacter(quote)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }

    @Override
    public void parse(Reader text, long firstLine, Consumer<TextRow> rows) throws IOException {
        linesBefore = firstLine - 1;
        Iterator<TextRow> records = builder(dialect.delimiter(), dialect.spaced(), dialect.quote())
                .build(this, text)
                .iterator();
        while (hasNext(records)) {
            records.next();
            if (filled > 0) {
                check();
                rows.accept(row);
            }
        }
    }

    private boolean hasNext(Iterator<TextRow> records) {
        try {
            return records.hasNext();
        } catch (CsvParseException e) {
            throw ErrorCode.VALUE_NOT_COPYABLE
                    .problem(
                            "text follows a field's closing quote",
                            "Double the quotes within a quoted field. If the file quotes no fields, set 'quote' to a sign that it lacks.")
                    .at(path + ":" + row.line())
                    .exception();
        }
    }

    private void check() {
        List<String> names = dialect.names();
        if (fields < names.size() || filled > names.size()) {
            row.refuse("the row has " + fields + (fields == 1 ? " field" : " fields") + ", but the table has "
                    + names.size());
            return;
        }
        boolean repeatsHeader = dialect.hasHeader() && names.size() > 1;
        for (int cell = 0; repeatsHeader && cell < names.size(); cell++) {
            repeatsHeader =
                    row.bareEnd(cell) - row.bareStart(cell) == names.get(cell).length()
                            && row.text(cell).strip().equals(names.get(cell));
        }
        if (repeatsHeader) {
            row.refuse("the row repeats the header");
        }
    }

    @Override
    public List<String> names() {
        return dialect.names();
    }

    @Override
    public String source() {
        StringWriter text = new StringWriter();
        try (CsvWriter writer = CsvWriter.builder()
                .fieldSeparator(dialect.delimiter())
                .quoteCharacter(dialect.quote())
                .commentCharacter('\0')
                .build(text)) {
            writer.writeRecord(
                    IntStream.range(0, row.count()).mapToObj(row::text).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().replaceFirst("\r\n\\z", "");
    }

    @Override
    protected void beginRecord(long line) {
        row.begin(linesBefore + line);
        fields = 0;
        filled = 0;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {

        if (fields > 2 * MAX_COLUMNS) {
            throw RowParser.tooManyColumns(path);
        }
        boolean isNull = length == 0 && !quoted;
        for (char[] text : nullTexts) {
            isNull |= Arrays.equals(text, 0, text.length, buffer, offset, offset + length);
        }
        row.set(fields, isNull ? TextRow.Kind.NULL : TextRow.Kind.UNTYPED, buffer, offset, length);
        if (row.bareStart(fields++) < row.end(fields - 1)
                || (quoted && dialect.names().size() == 1)) {
            filled = fields;
        }
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return fields;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("comments are off");
    }

    @Override
    protected void setEmpty() {
        filled = 0;
    }

    @Override
    protected TextRow buildRecord() {
        return row;
    }
}
