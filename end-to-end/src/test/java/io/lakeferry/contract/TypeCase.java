package io.lakeferry.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A literal of a source type, and the type and value that must arrive. */
public record TypeCase(String sourceType, String literal, String type, String value) {
    /** Reads a table of lines with four cells between bars. */
    public static List<TypeCase> load(String resource) {
        try (InputStream input = TypeCase.class.getResourceAsStream("/types/" + resource)) {
            return new String(input.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> Stream.of(line.split("\\|", -1))
                            .map(cell -> cell.strip().replace('␣', ' '))
                            .toList())
                    .map(cells -> new TypeCase(cells.get(0), cells.get(1), cells.get(2), cells.get(3)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a table with a column for each case: the literals in the row with id 1, and nulls in that with id 2. */
    public static String[] createTable(String name, List<TypeCase> cases) {
        return new String[] {
            IntStream.range(0, cases.size())
                    .mapToObj(index -> "c" + index + " " + cases.get(index).sourceType())
                    .collect(joining(", ", "CREATE TABLE " + name + " (id integer PRIMARY KEY, ", ")")),
            cases.stream().map(TypeCase::literal).collect(joining(", ", "INSERT INTO " + name + " VALUES (1, ", ")")),
            "INSERT INTO " + name + " (id) VALUES (2)"
        };
    }

    public static List<List<String>> expectedRows(List<TypeCase> cases) {
        return List.of(
                Stream.concat(Stream.of("1"), cases.stream().map(TypeCase::value))
                        .toList(),
                Stream.concat(Stream.of("2"), cases.stream().map(any -> "<null>"))
                        .toList());
    }
}
