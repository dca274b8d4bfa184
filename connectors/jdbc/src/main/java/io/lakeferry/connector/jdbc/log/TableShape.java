package io.lakeferry.connector.jdbc.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.lakeferry.core.source.Drift;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.Casts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source table as its catalogue shows it, kept with the position to reveal the changes that a log leaves out. This is a
 * stored format: see docs/cdc.md before changing it.
 *
 * @param storage changes when the server writes all rows anew
 * @param parts the partitions that hold the rows
 * @param columns by name, those that have been dropped included
 */
public record TableShape(String identity, String storage, Set<String> parts, Map<String, Mark> columns) {
    /**
     * @param identity changes when the table is another, or has been out of the log for a while
     * @param adoptedRows whether a part that is new has brought rows with it
     */
    public record Facts(
            String identity, String storage, Set<String> parts, boolean adoptedRows, Map<String, ColumnFacts> columns) {
        public Facts(String identity, Map<String, ColumnFacts> columns) {
            this(identity, "", Set.of(), false, columns);
        }
    }

    /**
     * @param id outlasts a change of the name; empty if the vendor has none
     * @param revision changes with the declaration
     * @param labels of an enumeration, in a fixed order
     * @param filled whether, if the column is new, rows may have values in it that the log lacks
     */
    public record ColumnFacts(String id, String revision, List<String> labels, boolean filled) {
        public static final ColumnFacts NONE = new ColumnFacts("", "", List.of(), false);
    }

    /** @param form what decides the values beyond type, size and scale */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Mark(
            String id,
            String revision,
            ColumnType type,
            String form,
            int size,
            int scale,
            List<String> labels,
            boolean copied) {
        static Mark of(SourceColumn column, ColumnFacts facts, boolean copied) {
            SqlType declared = column.declared().type();
            boolean named = declared.kind() == SqlType.Kind.OTHER
                    || (declared.kind() == SqlType.Kind.VARYING
                            && column.sourceType().equals("char"));
            String form = declared.kind() + (named ? " " + column.sourceType() : "") + " "
                    + requireNonNullElse(declared.charset(), "");
            return new Mark(
                    facts.id(),
                    facts.revision(),
                    column.type(),
                    form.strip(),
                    declared.size(),
                    declared.scale(),
                    facts.labels(),
                    copied);
        }

        Mark dropped() {
            return new Mark("", "", type, form, size, scale, List.of(), false);
        }

        boolean hasTypeOf(Mark old) {
            return type.equals(old.type) && form.equals(old.form) && size == old.size && scale == old.scale;
        }

        /** Whether every old value is the same value still. */
        boolean keepsValuesOf(Mark old) {
            boolean grown = type.exactDigits().isPresent()
                    ? type.equals(old.type) || Casts.widens(old.type, type)
                    : type.equals(old.type)
                            && (scale == old.scale || (type.isTimestamp() && scale > old.scale))
                            && (size == old.size
                                    || (form.startsWith(SqlType.Kind.VARYING.name())
                                            && (size == 0 || (size > old.size && old.size != 0))));
            return grown
                    && form.equals(old.form)
                    && labels.size() >= old.labels.size()
                    && labels.subList(0, old.labels.size()).equals(old.labels);
        }
    }

    /** @param before null for a load */
    static TableShape of(Facts facts, List<SourceColumn> all, Selection selection, @Nullable TableShape before) {
        Map<String, Mark> marks = new TreeMap<>();
        if (before != null) {
            before.columns.forEach((name, mark) -> marks.put(name, mark.dropped()));
        }
        all.forEach(column -> marks.put(
                column.name(),
                Mark.of(
                        column,
                        facts.columns().getOrDefault(column.name(), ColumnFacts.NONE),
                        selection.columns().contains(column))));
        return new TableShape(facts.identity(), facts.storage(), new TreeSet<>(facts.parts()), marks);
    }

    /** The gravest of what has happened between another shape and this, to the table or the copied columns. */
    Optional<Drift> driftSince(TableShape before, Facts facts, Selection selection) {
        if (!identity.equals(before.identity)) {
            return Optional.of(Drift.Kind.BREAK.because("the table was made anew, or was out of the log for a while"));
        }
        boolean sameRows = parts.containsAll(before.parts) && !facts.adoptedRows();
        return Stream.concat(
                        Stream.ofNullable(
                                sameRows
                                        ? null
                                        : Drift.Kind.VALUES.because("a partition was attached, removed or rewritten")),
                        selection.columns().stream()
                                .flatMap(column -> Stream.ofNullable(driftOf(column, before, facts))))
                .max(Comparator.comparing(Drift::kind));
    }

    private @Nullable Drift driftOf(SourceColumn column, TableShape before, Facts facts) {
        String name = "column " + column.name();
        Mark mark = requireNonNull(columns.get(column.name()));
        Mark old = before.columns.get(column.name());
        boolean rewritten = !storage.equals(before.storage);
        if (old == null) {
            if (!mark.id().isEmpty()
                    && before.columns.values().stream()
                            .anyMatch(other -> other.id().equals(mark.id()))) {
                return Drift.Kind.VALUES.because(name + " was renamed");
            }
            if (column.declared().notNull() || column.declared().filling() != SqlColumn.Filling.NONE) {
                return Drift.Kind.VALUES.because(name + " was added with a default");
            }
            return facts.columns().getOrDefault(column.name(), ColumnFacts.NONE).filled()
                    ? Drift.Kind.VALUES.because(name + " was added, and may have been given values")
                    : rewritten ? Drift.Kind.DOUBT.because(name + " was added, and the table rewritten") : null;
        }
        if (!old.copied() || !old.id().equals(mark.id())) {
            return Drift.Kind.VALUES.because(name + " is copied anew");
        }
        if (!mark.keepsValuesOf(old)) {
            return Drift.Kind.BREAK.because(name + " has another type");
        }
        if (!rewritten || old.revision().equals(mark.revision())) {
            return null;
        }
        return (mark.hasTypeOf(old) ? Drift.Kind.VALUES : Drift.Kind.DOUBT)
                .because(name + " was altered, and the table rewritten");
    }
}
