package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.batches.read.ValueRange;
import io.lakeferry.core.Json;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file's statistics in the log, by stored column name. A wrong bound hides rows, so a doubtful one is left out. */
record FileStatistics(
        @Nullable Long numRecords,
        Map<String, Object> minValues,
        Map<String, Object> maxValues,
        Map<String, Object> nullCount,
        @Nullable Boolean tightBounds) {
    private static final int INDEXED_COLUMNS = 32;
    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Other writers cut text at 32 UTF-16 units, and may add a character of their own. */
    private static final int FOREIGN_TEXT_LENGTH = 32;
    /** They also cut timestamps to the millisecond and their offsets to the minute. */
    private static final Duration FOREIGN_TIME_SLACK = Duration.ofSeconds(61);
    /** And some write a decimal as a double. */
    private static final int FOREIGN_DECIMAL_DIGITS = 15;

    /** A writer may leave out any part. */
    FileStatistics {
        minValues = requireNonNullElse(minValues, Map.of());
        maxValues = requireNonNullElse(maxValues, Map.of());
        nullCount = requireNonNullElse(nullCount, Map.of());
    }

    static FileStatistics parse(String json) {
        try {
            return Json.parse(json, FileStatistics.class);
        } catch (UncheckedIOException e) {
            return new FileStatistics(null, Map.of(), Map.of(), Map.of(), null);
        }
    }

    /** @param sought the names of columns that get statistics wherever they stand */
    static FileStatistics of(ParquetFooter footer, List<Column> columns, List<String> sought) {
        FileStatistics result = new FileStatistics(
                footer.rows(), new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>(), null);
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            if (index < INDEXED_COLUMNS || sought.contains(column.name())) {
                footer.nulls(column, footer.rowGroups())
                        .ifPresent(nulls -> result.add(column, nulls, footer.range(column, footer.rowGroups())));
            }
        }
        return result;
    }

    private void add(Column column, long nulls, ValueRange range) {
        nullCount.put(column.storedName(), nulls);
        Object min = spell(column.type(), range.min(), false);
        Object max = spell(column.type(), range.max(), true);
        if (min != null && max != null) {
            minValues.put(column.storedName(), min);
            maxValues.put(column.storedName(), max);
        }
    }

    /** Long text was cut when it was encoded, the upper bound with its last character raised. */
    private static @Nullable Object spell(ColumnType type, @Nullable Object bound, boolean upper) {
        if (bound instanceof Float || bound instanceof Double) {
            return Double.isFinite(((Number) bound).doubleValue()) ? ((Number) bound).doubleValue() : null;
        }
        if (bound instanceof Instant instant) {
            // The log holds milliseconds. Rounding outwards is right whether or not a reader allows for that.
            return ifFourDigitYear(MILLISECONDS.format(upper ? instant.plusNanos(999_999) : instant)
                    + (type == Scalar.TIMESTAMP ? "Z" : ""));
        }
        return bound instanceof LocalDate ? ifFourDigitYear(bound.toString()) : bound instanceof Boolean ? null : bound;
    }

    private static @Nullable String ifFourDigitYear(String iso) {
        return Character.isDigit(iso.charAt(0)) && !iso.startsWith("0000") ? iso : null;
    }

    /** For a file that gets a deletion vector: the bounds still hold, but may no longer be reached. */
    FileStatistics loosened(long storedRows) {
        return new FileStatistics(storedRows, minValues, maxValues, nullCount, false);
    }

    /** @param own whether Lakeferry wrote them */
    ValueRange range(Column column, boolean own) {
        Long nulls = nullCount.get(column.storedName()) instanceof Number count ? count.longValue() : null;
        Object min = read(column.type(), minValues.get(column.storedName()));
        Object max = read(column.type(), maxValues.get(column.storedName()));
        if (!own
                && column.type() instanceof ColumnType.Decimal decimal
                && decimal.precision() > FOREIGN_DECIMAL_DIGITS) {
            min = null;
            max = null;
        } else if (!own && max instanceof String text && text.length() >= FOREIGN_TEXT_LENGTH) {
            max = text.substring(0, text.offsetByCodePoints(0, FOREIGN_TEXT_LENGTH / 2 - 1));
        } else if (!own && column.type().isTimestamp()) {
            min = min instanceof Instant instant ? instant.minus(FOREIGN_TIME_SLACK) : null;
            max = max instanceof Instant instant ? instant.plus(FOREIGN_TIME_SLACK) : null;
        }
        return new ValueRange(min, max, nulls == null || nulls != 0, nulls == null || !nulls.equals(numRecords));
    }

    private static @Nullable Object read(ColumnType type, @Nullable Object spelled) {
        try {
            return spelled == null ? null : ValueText.parse(type, spelled.toString());
        } catch (ValueException e) {
            return null;
        }
    }
}
