package io.lakeferry.core.type;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column of a destination table or of a batch bound for one.
 *
 * @param maxLength the number of characters that the destination allows in a text column
 * @param stored how data files name the column, where that is not by its name
 * @param sql how the column is declared, if the table is in a database
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable Integer maxLength,
        @Nullable Stored stored,
        @Nullable SqlColumn sql) {
    public record Stored(int id, String name) {}

    public Column(String name, ColumnType type, boolean nullable) {
        this(name, type, nullable, null, null, null);
    }

    public static Column inDatabase(String name, ColumnType type, SqlColumn sql) {
        return new Column(
                name, sql.type().exceedsTimestamp() ? ColumnType.Scalar.STRING : type, !sql.notNull(), null, null, sql);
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
        return new Column(name, newType, nullable, maxLength, stored, sql);
    }

    public Column allowingNull() {
        return new Column(name, type, true, maxLength, stored, sql);
    }

    /** A time of Lakeferry's own, as far as this column can hold it. */
    public Instant fitted(Instant time) {
        boolean coarse = sql != null && sql.type().scale() < SqlType.MICROSECOND_DIGITS;
        return time.truncatedTo(coarse ? ChronoUnit.SECONDS : ChronoUnit.MICROS);
    }

    public Column storedAs(@Nullable Stored newStored) {
        return new Column(name, type, nullable, maxLength, newStored, sql);
    }

    public Column withSql(SqlColumn newSql) {
        return inDatabase(name, type, newSql);
    }

    /** Only for a column in a database. */
    public SqlColumn declared() {
        return requireNonNull(sql);
    }

    public SqlType sqlType() {
        return declared().type();
    }

    /** The type of the values, also where batches hold them as text. */
    public ColumnType valueMeaning() {
        if (sql == null || !sql.type().exceedsTimestamp()) {
            return type;
        }
        return sql.type().kind() == SqlType.Kind.OFFSET_TIMESTAMP
                ? ColumnType.Scalar.TIMESTAMP
                : ColumnType.Scalar.TIMESTAMP_NTZ;
    }

    /** For messages. */
    public String shownType() {
        if (sql == null) {
            return type.typeName();
        }
        SqlType declared = sql.type();
        if (declared.spelling() != null) {
            return declared.spelling().declaration();
        }
        return switch (declared.kind()) {
            case PLAIN, UNSIGNED, OTHER -> type.typeName();
            case VARYING, PADDED -> type.typeName() + (declared.size() == 0 ? "" : "(" + declared.size() + ")");
            case UUID, JSON, NUMBER -> fold(declared.kind().name());
            case TIME -> "time(" + declared.scale() + ")";
            case TIMESTAMP, TICKS, MINUTES, OFFSET_TIMESTAMP ->
                valueMeaning().typeName() + "(" + declared.scale() + ")";
        };
    }
}
