package io.lakeferry.core.source;

import static java.util.stream.Collectors.groupingBy;

import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tables and views of a source.
 *
 * @param tables those that a wildcard may select
 * @param namedOnly those that are copied only when named, such as the partitions of a table
 * @param defaultSchemas where a name without a schema is looked for, in order
 */
public record Catalogue(List<TableName> tables, List<TableName> namedOnly, List<String> defaultSchemas) {
    /** Leaves out what no pattern can select, so that a large catalogue does not travel whole. */
    public Catalogue narrowedTo(List<NamePattern> patterns) {
        List<NamePattern> wildcards =
                patterns.stream().filter(NamePattern::hasWildcard).toList();
        Map<String, List<NamePattern>> named = patterns.stream()
                .filter(pattern -> !pattern.hasWildcard())
                .collect(groupingBy(pattern -> pattern.name().text().toLowerCase(Locale.ROOT)));
        Predicate<TableName> isNamed =
                table -> named.getOrDefault(table.name().toLowerCase(Locale.ROOT), List.of()).stream()
                        .anyMatch(pattern -> selects(pattern, table));
        Predicate<TableName> isMatched = table -> wildcards.stream().anyMatch(pattern -> selects(pattern, table));
        return new Catalogue(
                tables.stream().filter(isNamed.or(isMatched)).toList(),
                namedOnly.stream().filter(isNamed).toList(),
                defaultSchemas);
    }

    public boolean selects(NamePattern pattern, TableName table) {
        return pattern.matches(table)
                && (pattern.schema() != null || table.schema() == null || defaultSchemas.contains(table.schema()));
    }
}
