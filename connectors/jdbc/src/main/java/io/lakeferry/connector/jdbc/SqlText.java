package io.lakeferry.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts names and users' queries into SQL. */
public record SqlText(String identifierQuote) {
    /** A closing semicolon, with any comments after it. */
    private static final Pattern TERMINATOR = Pattern.compile(";(?:\\s|;|--[^\\n']*+(?=\\n|\\z)|/\\*[^*]*+\\*/)*+\\z");

    public String identifier(String name) {
        return identifierQuote + name.replace(identifierQuote, identifierQuote + identifierQuote) + identifierQuote;
    }

    public static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The relation as it stands after FROM, under the name {@code source}. */
    public String from(Relation relation) {
        return (relation instanceof Relation.Table table ? table(table.name()) : "(" + select(relation) + ")")
                + " AS source";
    }

    public String select(String list, Relation relation, @Nullable String condition) {
        return "SELECT " + list + " FROM " + from(relation) + (condition == null ? "" : " WHERE " + condition);
    }

    public String table(TableName table) {
        return table.parts().stream().map(this::identifier).collect(joining("."));
    }

    /** A statement that gives all of the relation, and that may stand in brackets. */
    public String select(Relation relation) {
        if (relation instanceof Relation.Table table) {
            return "SELECT * FROM " + table(table.name());
        }
        // The line break ends a trailing comment.
        return TERMINATOR.matcher(((Relation.Query) relation).sql()).replaceFirst("") + "\n";
    }
}
