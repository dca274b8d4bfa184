package io.lakeferry.core.job;

import io.lakeferry.core.type.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param onlyListed whether columns without a rule are left out
 * @param frozen whether a change of the source's columns stops the table
 * @param cutTimes whether a database may keep instants as Delta does: to the microsecond, without their offset
 */
public record ColumnSettings(
        List<Rule> rules, boolean onlyListed, List<AuditColumn> audit, boolean frozen, boolean cutTimes) {
    public static final ColumnSettings NONE = new ColumnSettings(List.of(), false, List.of(), false, false);

    /** @param column the source's name for it, as typed */
    public record Rule(
            String column, @Nullable String as, @Nullable ColumnType type, boolean skip) {}

    /** The exact spelling wins over another letter case. */
    public Rule ruleFor(String column) {
        return rules.stream()
                .filter(rule -> rule.column().equals(column))
                .findFirst()
                .or(() -> rules.stream()
                        .filter(rule -> rule.column().equalsIgnoreCase(column))
                        .findFirst())
                .orElseGet(() -> new Rule(column, null, null, onlyListed));
    }
}
