package io.lakeferry.server.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A WHERE clause of the filters that a caller gave. */
public final class Conditions {
    private final List<String> clauses = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();

    /** Does nothing if the first value is null. */
    public Conditions and(String clause, @Nullable Object... parameters) {
        if (parameters.length == 0 || parameters[0] != null) {
            clauses.add(clause);
            values.addAll(Arrays.asList(parameters));
        }
        return this;
    }

    public Object[] values() {
        return values.toArray();
    }

    public String clause() {
        return clauses.isEmpty() ? "" : " WHERE " + String.join(" AND ", clauses);
    }
}
