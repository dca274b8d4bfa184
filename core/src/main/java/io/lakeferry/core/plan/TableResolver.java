package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a job's entries into its list of tables. */
public final class TableResolver {
    private final Catalogue catalogue;
    private final Map<String, List<TableName>> byFoldedName;

    private TableResolver(Catalogue catalogue) {
        this.catalogue = catalogue;
        this.byFoldedName = Stream.concat(catalogue.tables().stream(), catalogue.namedOnly().stream())
                .collect(groupingBy(table -> fold(table.name())));
    }

    /** What {@link #resolve} needs to find in the catalogue. */
    public static List<NamePattern> patterns(List<TableEntry> entries) {
        List<NamePattern> patterns = new ArrayList<>();
        for (TableEntry entry : entries) {
            if (entry instanceof TableEntry.Named named) {
                patterns.add(named.from());
            } else if (entry instanceof TableEntry.Wildcard wildcard) {
                patterns.add(wildcard.from());
            }
        }
        return patterns;
    }

    /** A named table that the source lacks is kept as typed: it fails alone when it is read. */
    public static List<TableCopy> resolve(List<TableEntry> entries, Catalogue catalogue) {
        List<TableCopy> copies = new TableResolver(catalogue)
                .expand(entries).stream()
                        .map(copy -> new TableCopy(
                                copy.place(),
                                copy.from(),
                                copy.settings().storage().place(copy.to()),
                                copy.settings()))
                        .toList();
        requireSeparateTargets(copies);
        return copies;
    }

    private List<TableCopy> expand(List<TableEntry> entries) {
        Set<TableName> namedTables = entries.stream()
                .flatMap(entry -> entry instanceof TableEntry.Named named ? Stream.of(find(named)) : Stream.empty())
                .collect(toSet());
        List<TableCopy> copies = new ArrayList<>();
        for (TableEntry entry : entries) {
            if (entry instanceof TableEntry.Query query) {
                copies.add(new TableCopy(query.place(), new Relation.Query(query.sql()), query.to(), query.settings()));
            } else if (entry instanceof TableEntry.Files files) {
                copies.add(new TableCopy(
                        files.place(),
                        new Relation.Files(files.path(), files.files(), files.badRowsOf()),
                        files.to(),
                        files.settings()));
            } else if (entry instanceof TableEntry.Named named) {
                TableName table = find(named);
                copies.add(new TableCopy(
                        named.place(),
                        new Relation.Table(table),
                        requireNonNullElse(named.to(), table),
                        named.settings()));
            } else if (entry instanceof TableEntry.Wildcard wildcard) {
                match(wildcard).stream()
                        .filter(table -> !namedTables.contains(table))
                        .forEach(table -> {
                            TableName to = wildcard.toSchema() == null
                                    ? table
                                    : new TableName(wildcard.toSchema(), table.name());
                            copies.add(new TableCopy(
                                    wildcard.place(), new Relation.Table(table), to, wildcard.settings()));
                        });
            }
            if (copies.size() > Job.MAX_TABLES) {
                throw invalid(
                        entry.place(),
                        "the job selects more than " + Job.MAX_TABLES + " tables",
                        "Divide it into several jobs.");
            }
        }
        return copies;
    }

    private List<TableName> match(TableEntry.Wildcard wildcard) {
        List<TableName> matches = catalogue.tables().stream()
                .filter(table -> catalogue.selects(wildcard.from(), table))
                .filter(table -> wildcard.exclude().stream().noneMatch(excluded -> excluded.matches(table)))
                .toList();
        if (matches.isEmpty()) {
            throw invalid(
                    wildcard.place(),
                    wildcard.from() + " selects no table",
                    "Check the schema's name, the database and any exclude.");
        }
        return matches;
    }

    /** The exact spelling wins; another letter case is taken only if it is the only one. */
    private TableName find(TableEntry.Named entry) {
        TableName typed = entry.from().asTyped();
        List<TableName> candidates = byFoldedName.getOrDefault(fold(typed.name()), List.of()).stream()
                .filter(table -> catalogue.selects(entry.from(), table))
                .sorted(Comparator.comparing(table -> catalogue.defaultSchemas().indexOf(table.schema())))
                .toList();
        for (TableName table : candidates) {
            if (table.name().equals(typed.name())
                    && (typed.schema() == null || typed.schema().equals(table.schema()))) {
                return table;
            }
        }
        if (candidates.size() > 1) {
            throw invalid(
                    entry.place(), typed + " could be any of " + candidates, "Spell the name as the source does.");
        }
        return candidates.isEmpty() ? typed : candidates.get(0);
    }

    /** Letter case does not separate targets, as it does not on many file systems and databases. */
    private static void requireSeparateTargets(List<TableCopy> copies) {
        Map<String, TableCopy> byTarget = new HashMap<>();
        for (TableCopy copy : copies) {
            TableCopy other = byTarget.put(fold(copy.to().toString()), copy);
            if (other != null) {
                throw invalid(
                        copy.place(),
                        copy.from() + " and " + other.from() + " (" + other.place() + ") both go to " + copy.to(),
                        "Give one of them another 'to'.");
            }
        }
        for (TableCopy copy : copies) {
            String schema = copy.to().schema();
            TableCopy outer = schema == null ? null : byTarget.get(fold(new TableName(null, schema).toString()));
            if (outer != null) {
                throw invalid(
                        outer.place(),
                        outer.to() + " is both a table and the schema of " + copy.to(),
                        "Give one of them another 'to'.");
            }
        }
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static LakeferryException invalid(String place, String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(place).exception();
    }
}
