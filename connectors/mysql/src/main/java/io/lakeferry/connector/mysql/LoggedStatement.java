package io.lakeferry.connector.mysql;

import io.lakeferry.core.type.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement that the binary log has as text. In doubt, it is taken to have changed a table that it names. */
final class LoggedStatement {
    enum Effect {
        NONE,
        TRUNCATES,
        ALTERS,
        HIDES
    }

    private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[\\w$\\x{80}-\\x{FFFF}]++)";
    /** What a comment for a certain version holds is part of the statement. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)/\\*M?!\\d*|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+|'(?:[^'\\\\]++|\\\\.|'')*+'|(" + NAME
                    + ")(?:\\s*\\.\\s*(" + NAME + "))?");

    private static final Set<String> MODIFIERS =
            Set.of("ONLINE", "IGNORE", "TABLE", "IF", "EXISTS", "TRUNCATE", "ALTER");
    private static final Pattern MOVES_ROWS = Pattern.compile(
            "^ALTER (ONLINE )?IGNORE |\\b(DROP|TRUNCATE|EXCHANGE|CONVERT) PARTITION\\b|\\bTO PARTITION\\b|\\b(IMPORT|DISCARD) .*TABLESPACE\\b|\\bRENAME (?!COLUMN |INDEX |KEY )");
    private static final Pattern WRITES = Pattern.compile(
            "(INSERT|UPDATE|DELETE|REPLACE|LOAD|WITH|RENAME TABLES?|DROP TABLES?|CREATE OR REPLACE TABLE) .*");

    /** Its bare words in upper case, with a dot for each other name. */
    private final String words;

    private final List<TableName> names = new ArrayList<>();
    /** Of an ALTER or TRUNCATE. */
    private @Nullable TableName subject;

    LoggedStatement(String sql, String database) {
        StringJoiner spelled = new StringJoiner(" ");
        Matcher token = TOKEN.matcher(sql.replaceFirst("(?is)^\\s*SET STATEMENT\\s.*?\\sFOR\\s", ""));
        while (token.find()) {
            if (token.group(1) != null) {
                String word = token.group(2) == null && token.group(1).matches("\\w+")
                        ? token.group(1).toUpperCase(Locale.ROOT)
                        : ".";
                names.add(
                        token.group(2) == null
                                ? new TableName(database, bare(token.group(1)))
                                : new TableName(bare(token.group(1)), bare(token.group(2))));
                subject = subject == null && !MODIFIERS.contains(word) ? names.get(names.size() - 1) : subject;
                spelled.add(word);
            }
        }
        this.words = spelled.toString();
    }

    private static String bare(String name) {
        String quote = name.substring(0, 1);
        return quote.matches("[`\"]") ? name.substring(1, name.length() - 1).replace(quote + quote, quote) : name;
    }

    boolean begins() {
        return words.equals("BEGIN") || words.startsWith("XA START");
    }

    boolean ends() {
        return words.equals("COMMIT") || words.equals("ROLLBACK") || words.startsWith("XA COMMIT");
    }

    /** @param written whether the transaction has rows of the table */
    Effect effectOn(TableName table, boolean written) {
        // The rows that these undo are in the log; those of an XA transaction perhaps long before.
        if ((written && words.startsWith("ROLLBACK")) || words.startsWith("XA ROLLBACK")) {
            return Effect.HIDES;
        }
        if (words.matches("(DROP|CREATE OR REPLACE) (DATABASE|SCHEMA) .*")) {
            return names.stream().anyMatch(name -> name.name().equalsIgnoreCase(table.schema()))
                    ? Effect.HIDES
                    : Effect.NONE;
        }
        if (names.stream().noneMatch(name -> name.toString().equalsIgnoreCase(table.toString()))) {
            return Effect.NONE;
        }
        boolean alters = words.matches("ALTER (ONLINE )?(IGNORE )?TABLE .*");
        if (WRITES.matcher(words).matches()
                || (alters && MOVES_ROWS.matcher(words).find())) {
            return Effect.HIDES;
        }
        if (subject == null
                || !subject.toString().equalsIgnoreCase(table.toString())
                || (!alters && !words.startsWith("TRUNCATE "))) {
            return Effect.NONE;
        }
        // Whether another letter case means another table depends on the server.
        return !subject.equals(table) ? Effect.HIDES : alters ? Effect.ALTERS : Effect.TRUNCATES;
    }
}
