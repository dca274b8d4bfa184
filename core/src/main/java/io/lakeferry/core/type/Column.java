package io.lakeferry.core.type;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a destination table or of a batch bound for one.
 *
 * @param maxLength the number of characters that the destination allows in a text column
 * @param stored how data files name the column, where that is not by its name
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable Integer maxLength,
        @Nullable Stored stored) {
    public record Stored(int id, String name) {}

    public Column(String name, ColumnType type, boolean nullable) {
        this(name, type, nullable, null, null);
    }

    /** Destinations tell columns apart without regard to letter case. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public static Optional<Column> find(List<Column> columns, String name) {
        String folded = fold(name);
        return columns.stream()
                .filter(column -> column.foldedName().equals(folded))
                .findFirst();
    }

    public String foldedName() {
        return fold(name);
    }

    public String storedName() {
        return stored == null ? name : stored.name();
    }

    public Column withType(ColumnType newType) {
        return new Column(name, newType, nullable, maxLength, stored);
    }

    public Column storedAs(@Nullable Stored newStored) {
        return new Column(name, type, nullable, maxLength, newStored);
    }
}
