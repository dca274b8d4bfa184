package io.lakeferry.connector.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.lakeferry.core.type.Column;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads one JSON object from each line. An object or array within it stays JSON text. */
final class JsonLinesParser implements RowParser {
    /** Python writes NaN and Infinity. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final String path;
    private final TextRow row = new TextRow();
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> cells = new HashMap<>();
    private final BitSet given = new BitSet();
    private String line = "";

    JsonLinesParser(String path) {
        this.path = path;
    }

    @Override
    public void parse(Reader text, long firstLine, Consumer<TextRow> rows) throws IOException {
        BufferedReader lines = new BufferedReader(text);
        long number = firstLine;
        for (String next = lines.readLine(); next != null; next = lines.readLine(), number++) {
            if (!next.isBlank()) {
                line = next;
                row.begin(number);
                char[] chars = next.toCharArray();
                try (JsonParser json = JSON.createParser(chars)) {
                    readObject(json, chars);
                } catch (JsonProcessingException e) {
                    row.refuse("the line is not one whole JSON object");
                }
                rows.accept(row);
            }
        }
    }

    private void readObject(JsonParser json, char[] chars) throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            row.refuse("the line is not a JSON object");
            return;
        }
        given.clear();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int cell = cell(name);
            if (given.get(cell)) {
                row.refuse("the object has one key twice, perhaps in another letter case");
            }
            given.set(cell);
            JsonToken token = json.nextToken();
            if (token.isStructStart()) {
                int start = (int) json.currentTokenLocation().getCharOffset();
                json.skipChildren();
                row.set(
                        cell,
                        TextRow.Kind.STRING,
                        chars,
                        start,
                        (int) json.currentTokenLocation().getCharOffset() + 1 - start);
            } else if (token != JsonToken.VALUE_NULL) {
                TextRow.Kind kind = token.isNumeric()
                        ? TextRow.Kind.NUMBER
                        : token.isBoolean() ? TextRow.Kind.UNTYPED : TextRow.Kind.STRING;
                row.set(cell, kind, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
            }
        }
        if (json.nextToken() != null) {
            row.refuse("the line goes on after its JSON object");
        }
    }

    private int cell(String name) {
        Integer cell = cells.get(name);
        if (cell == null) {
            if (cells.size() == MAX_COLUMNS) {
                throw RowParser.tooManyColumns(path);
            }
            String shown = name.isEmpty() ? "column" : name;
            cell = names.stream().map(Column::fold).toList().indexOf(Column.fold(shown));
            if (cell < 0) {
                cell = names.size();
                names.add(shown);
            }
            cells.put(name, cell);
        }
        return cell;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public String source() {
        return line;
    }
}
