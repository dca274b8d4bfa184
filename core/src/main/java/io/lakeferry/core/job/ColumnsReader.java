package io.lakeferry.core.job;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the settings {@code columns} and {@code audit}. */
final class ColumnsReader {
    private ColumnsReader() {}

    /** {@code columns} is either rules by name, or a list of the wanted columns, each with or without a rule. */
    static ColumnSettings read(
            Optional<YamlValue> columns, Optional<YamlValue> audit, boolean frozen, boolean cutTimes) {
        List<ColumnSettings.Rule> rules = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (YamlValue item : columns.map(YamlValue::filledItems).orElse(List.of())) {
            for (ColumnSettings.Rule rule : rules(item)) {
                if (!names.add(rule.column())) {
                    throw item.invalid("the column " + rule.column() + " is listed twice", "Keep one.");
                }
                rules.add(rule);
            }
        }
        List<AuditColumn> added = new ArrayList<>();
        audit.ifPresent(value -> value.entries("Write each column as 'NAME: extractionTime', or 'NAME: {value: TEXT}'.")
                .forEach((name, fact) -> added.add(auditColumn(name, fact))));
        return new ColumnSettings(
                rules, columns.filter(value -> !value.isMapping()).isPresent(), added, frozen, cutTimes);
    }

    private static List<ColumnSettings.Rule> rules(YamlValue item) {
        if (!item.isMapping()) {
            return List.of(new ColumnSettings.Rule(item.name(), null, null, false));
        }
        return item.entries("").entrySet().stream()
                .map(entry -> rule(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static ColumnSettings.Rule rule(String column, YamlValue value) {
        YamlValue.Fields fields = value.fields(List.of("as", "type", "skip"));
        ColumnSettings.Rule rule = new ColumnSettings.Rule(
                column,
                fields.optional("as").map(YamlValue::name).orElse(null),
                fields.optional("type").map(ColumnsReader::type).orElse(null),
                fields.optional("skip").map(YamlValue::flag).orElse(false));
        if (fields.values().isEmpty() || (rule.skip() && fields.values().size() > 1)) {
            throw value.invalid(
                    "the rule for " + column + " is empty, or both skips and changes it",
                    "Give 'as' and 'type', or 'skip: true'. To copy only some columns, list them: columns: [a, b].");
        }
        return rule;
    }

    private static ColumnType type(YamlValue value) {
        ColumnType type = ColumnType.parse(value.text()
                .replace(" ", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\bint\\b", "integer")
                .replace("bigint", "long"));
        if (type.valueType() instanceof ColumnType.Foreign || type.valueType() instanceof ColumnType.Array) {
            throw value.invalid(
                    "'" + value.text() + "' is not a type",
                    "Use "
                            + Stream.of(ColumnType.Scalar.values())
                                    .map(ColumnType::typeName)
                                    .collect(joining(", "))
                            + ", or \"decimal(P,S)\" of up to 38 digits, in quotes within braces.");
        }
        return type;
    }

    private static AuditColumn auditColumn(String name, YamlValue value) {
        return value.isMapping()
                ? new AuditColumn(
                        name,
                        null,
                        value.fields(List.of("value")).required("value").text())
                : new AuditColumn(name, value.choice(AuditColumn.Fact.class), null);
    }
}
