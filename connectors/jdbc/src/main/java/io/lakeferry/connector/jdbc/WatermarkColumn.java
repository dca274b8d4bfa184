package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a watermark's values into SQL and takes them out, in the source's own type and precision. */
public final class WatermarkColumn {
    private static final DateTimeFormatter DIGITS = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final SourceRows rows;
    private final Dialect dialect;
    private final SourceColumn column;

    public WatermarkColumn(SourceRows rows, Dialect dialect, SourceColumn column) {
        this.rows = rows;
        this.dialect = dialect;
        this.column = column;
    }

    String name() {
        return column.name();
    }

    /** Null for no bound. */
    @Nullable
    String compared(String operator, @Nullable String value) {
        return value == null ? null : rows.column(column) + " " + operator + " " + dialect.literal(column, value);
    }

    /** Rows without a watermark are in every window: nothing else would ever bring them. */
    @Nullable
    String from(@Nullable String value) {
        return value == null ? null : "(" + compared(">=", value) + " OR " + rows.column(column) + " IS NULL)";
    }

    /** The highest value that meets the conditions, after passing over some rows. */
    public @Nullable String highest(int passedOver, @Nullable String first, @Nullable String second)
            throws SQLException {
        String name = rows.column(column);
        return rows.query(
                        rows.select(name, name + " IS NOT NULL", first, second) + " ORDER BY " + name + " DESC"
                                + dialect.page(passedOver, 1),
                        found -> found.next() ? Optional.of(dialect.text(found, 1, column)) : Optional.<String>empty())
                .orElse(null);
    }

    /** Leaves out the times that are later. */
    public @Nullable String highestUpTo(Instant limit) throws SQLException {
        return highest(0, compared("<=", at(limit)), null);
    }

    public boolean reaches(String value) throws SQLException {
        return highest(0, compared(">=", value), null) != null;
    }

    /** The value below which the source says that all are committed, if it can. */
    Optional<String> committedBelow() throws SQLException {
        return dialect.committedBelow(rows.connection(), column);
    }

    public String typedLiteral(String text) {
        return dialect.literal(column, requireNonNull(typed(text)));
    }

    /** An instant as a value of this column; null unless it holds dates or times. */
    @Nullable
    String at(Instant instant) {
        return !column.type().isTime()
                ? null
                : spell(
                        column.type() == Scalar.DATE
                                ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
                                : instant.truncatedTo(ChronoUnit.MICROS));
    }

    /** The instant of a value, if it is an ordinary date or time. */
    Optional<Instant> instant(String value) {
        try {
            return column.type().isTime()
                    ? Optional.of((Instant) ValueText.parse(Scalar.TIMESTAMP, value))
                    : Optional.empty();
        } catch (ValueException e) {
            return Optional.empty();
        }
    }

    /** The source's spelling of a value that the user typed. */
    @Nullable
    String typed(@Nullable String text) {
        try {
            return text == null ? null : spell(ValueText.parse(column.type(), text));
        } catch (ValueException e) {
            throw ErrorCode.INVALID_JOB
                    .problem(
                            "startFrom, --from or --to is not a value of the watermark " + column.name() + ", which is "
                                    + column.sourceType(),
                            column.type().isTime()
                                    ? "Write a date as 2024-04-17, and a time as 2024-04-17 08:30:00."
                                    : "Write it as the source shows it, without separators.")
                    .withDetail(text)
                    .exception();
        }
    }

    private String spell(Object value) {
        return value instanceof Instant instant
                ? DIGITS.format(instant) + (column.type() == Scalar.TIMESTAMP ? "+00:00" : "")
                : ValueText.of(column.type(), value);
    }
}
