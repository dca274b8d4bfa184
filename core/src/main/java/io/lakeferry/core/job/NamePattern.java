package io.lakeferry.core.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.type.TableName;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table name as typed: {@code name} or {@code schema.name}, with {@code *} for any text outside double quotes. */
public record NamePattern(@Nullable Part schema, Part name) {
    /** @param quoted whether the text is literal, stars and letter case included */
    public record Part(String text, boolean quoted) {
        public boolean hasWildcard() {
            return !quoted && text.contains("*");
        }

        public boolean matches(String candidate) {
            if (quoted) {
                return text.equals(candidate);
            }
            // Matching each piece at its first place is enough for a glob, and cannot backtrack as a regex would.
            String[] pieces = text.toLowerCase(Locale.ROOT).split("\\*", -1);
            String folded = candidate.toLowerCase(Locale.ROOT);
            if (pieces.length == 1 || !folded.startsWith(pieces[0])) {
                return folded.equals(pieces[0]);
            }
            int position = pieces[0].length();
            for (int i = 1; i < pieces.length - 1; i++) {
                int found = folded.indexOf(pieces[i], position);
                if (found < 0) {
                    return false;
                }
                position = found + pieces[i].length();
            }
            return folded.substring(position).endsWith(pieces[pieces.length - 1]);
        }
    }

    private static final int MAX_LENGTH = 600;
    private static final String PART = "\\s*(?:\"((?:[^\"]|\"\")+)\"|([^.\"\\s][^.]*?))\\s*";
    private static final Pattern SYNTAX = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    public static Optional<NamePattern> parse(String text) {
        Matcher matcher = SYNTAX.matcher(text);
        if (text.length() > MAX_LENGTH || !matcher.matches()) {
            return Optional.empty();
        }
        return Optional.of(new NamePattern(part(matcher, 1), requireNonNull(part(matcher, 3))));
    }

    private static @Nullable Part part(Matcher matcher, int quotedGroup) {
        String quoted = matcher.group(quotedGroup);
        String plain = matcher.group(quotedGroup + 1);
        if (quoted != null) {
            return new Part(quoted.replace("\"\"", "\""), true);
        }
        return plain == null ? null : new Part(plain, false);
    }

    /** Names in which no sign means anything. */
    public static NamePattern literal(@Nullable String schema, String name) {
        return new NamePattern(
                schema == null ? null : new Part(schema, schema.contains("*")), new Part(name, name.contains("*")));
    }

    public boolean hasWildcard() {
        return name.hasWildcard() || (schema != null && schema.hasWildcard());
    }

    /** A pattern without a schema matches in every schema. */
    public boolean matches(TableName table) {
        return name.matches(table.name())
                && (schema == null || (table.schema() != null && schema.matches(table.schema())));
    }

    public TableName asTyped() {
        return new TableName(schema == null ? null : schema.text(), name.text());
    }

    @Override
    public String toString() {
        return hasWildcard() ? String.join(".", asTyped().parts()) : asTyped().toString();
    }
}
