package io.lakeferry.core.type;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's name as plain text, free of any quoting. */
public record TableName(@Nullable String schema, String name) {
    public List<String> parts() {
        return schema == null ? List.of(name) : List.of(schema, name);
    }

    /** The name as it is written in a job file. */
    @Override
    public String toString() {
        return parts().stream().map(TableName::quoteIfNeeded).collect(joining("."));
    }

    private static String quoteIfNeeded(String part) {
        boolean plain = part.equals(part.strip()) && part.chars().noneMatch(c -> c == '.' || c == '"' || c == '*');
        return plain ? part : '"' + part.replace("\"", "\"\"") + '"';
    }
}
