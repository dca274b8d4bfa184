package io.lakeferry.connector.jdbc.log;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects what a source lacks, so that its DBA hears of all at once. */
public final class Prerequisites {
    private static final Predicate<String> QUOTED =
            Pattern.compile("(?s)[\"`].*|.*[\"`]|'.*'").asMatchPredicate();

    private final List<String> causes = new ArrayList<>();
    private final Set<String> remedies = new LinkedHashSet<>();
    private final Set<String> statements = new LinkedHashSet<>();

    /** Something that the job must change. */
    public void require(boolean holds, String cause, String remedy) {
        if (!holds) {
            causes.add(cause);
            remedies.add(remedy);
        }
    }

    /** Something that statements in the source bring about. */
    public void requireSql(boolean holds, String cause, String... sql) {
        if (!holds) {
            causes.add(cause);
            statements.addAll(List.of(sql));
        }
    }

    /** Without a key, changes that overlap a load could not be told from new ones. */
    public void requireKey(Selection selection) {
        require(
                !selection.key().isEmpty(),
                "the table has no primary key",
                "Add 'key:' with the columns that identify a row.");
    }

    public void requireNone(Selection selection, Predicate<SourceColumn> unseen, String why) {
        String names = selection.columns().stream()
                .filter(unseen)
                .map(SourceColumn::name)
                .collect(joining(", "));
        require(
                names.isEmpty(),
                why + ": " + names,
                "Leave those columns out under 'columns', or use another read mode.");
    }

    /** Debezium takes such signs off a name, and the changes would then pass for another table's or column's. */
    void requireUnquotedNames(TableName table, Selection selection) {
        require(
                table.parts().stream().noneMatch(QUOTED),
                "its name starts or ends with a quote",
                "Use another read mode.");
        requireNone(selection, column -> QUOTED.test(column.name()), "these names start or end with a quote");
    }

    void throwIfAny() {
        if (!causes.isEmpty()) {
            Stream<String> sql = statements.isEmpty()
                    ? Stream.empty()
                    : Stream.of("Have the source's DBA run:\n    " + String.join("\n    ", statements));
            throw ErrorCode.SOURCE_NOT_PREPARED.exception(
                    "the table's changes cannot be followed: " + String.join("; ", causes),
                    Stream.concat(remedies.stream(), sql).collect(joining(" ")));
        }
    }
}
