package io.lakeferry.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts names and users' queries into SQL. */
public class SqlText {
    /** A closing semicolon, with any comments after it. */
    private static final Pattern TERMINATOR = Pattern.compile(";(?:\\s|;|--[^\\n']*+(?=\\n|\\z)|/\\*[^*]*+\\*/)*+\\z");

    private final String identifierQuote;

    public SqlText(String identifierQuote) {
        this.identifierQuote = identifierQuote;
    }

    public final String identifier(String name) {
        return identifierQuote + name.replace(identifierQuote, identifierQuote + identifierQuote) + identifierQuote;
    }

    public static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The relation as it stands after FROM, under the name {@code source}. */
    public final String from(Relation relation) {
        return (relation instanceof Relation.Table table ? table(table.name()) : "(" + select(relation) + ")")
                + " source";
    }

    public final String select(String list, Relation relation, @Nullable String condition) {
        return "SELECT " + list + " FROM " + from(relation) + (condition == null ? "" : " WHERE " + condition);
    }

    public final String table(TableName table) {
        return table.parts().stream().map(this::identifier).collect(joining("."));
    }

    /** A statement that gives all of the relation, and that may stand in brackets. */
    public String select(Relation relation) {
        return relation instanceof Relation.Table table
                ? "SELECT * FROM " + table(table.name())
                : bare((Relation.Query) relation);
    }

    /** What must start every statement that has the relation anywhere in it. */
    public String prelude(Relation relation) {
        return "";
    }

    protected static String bare(Relation.Query query) {
        // The line break ends a trailing comment.
        return TERMINATOR.matcher(query.sql()).replaceFirst("") + "\n";
    }
}
