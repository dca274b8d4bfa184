package io.lakeferry.connector.delta;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** A file's statistics for the log. A wrong bound hides rows from readers, so a doubtful one is left out. */
record FileStatistics(
        long numRecords, Map<String, Object> minValues, Map<String, Object> maxValues, Map<String, Long> nullCount) {
    private static final int INDEXED_COLUMNS = 32;
    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static FileStatistics of(ParquetFooter footer, List<Column> columns) {
        FileStatistics result =
                new FileStatistics(footer.rows(), new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
        for (int index = 0; index < Math.min(columns.size(), INDEXED_COLUMNS); index++) {
            Column column = columns.get(index);
            // Parquet counts an array's null elements, and Delta its null arrays.
            if (!(column.type() instanceof ColumnType.Array)) {
                footer.statistics(index).ifPresent(statistics -> result.add(column, statistics));
            }
        }
        return result;
    }

    private void add(Column column, Statistics<?> statistics) {
        nullCount.put(column.name(), statistics.getNumNulls());
        if (statistics.hasNonNullValue()) {
            Object min = bound(column.type(), statistics.genericGetMin(), false);
            Object max = bound(column.type(), statistics.genericGetMax(), true);
            if (min != null && max != null) {
                minValues.put(column.name(), min);
                maxValues.put(column.name(), max);
            }
        }
    }

    private static @Nullable Object bound(ColumnType type, Object stored, boolean upper) {
        if (type instanceof ColumnType.Decimal decimal) {
            return stored instanceof Binary wide
                    ? new BigDecimal(new BigInteger(wide.getBytes()), decimal.scale())
                    : type.decode(((Number) stored).longValue());
        }
        return switch ((Scalar) type) {
            case SHORT, INTEGER, LONG -> stored;
            case FLOAT, DOUBLE ->
                Double.isFinite(((Number) stored).doubleValue()) ? ((Number) stored).doubleValue() : null;
            // Long text was cut when it was encoded, the upper bound with its last character raised.
            case STRING -> {
                String text = ((Binary) stored).toStringUsingUTF8();
                yield Binary.fromString(text).equals(stored) ? text : null;
            }
            case DATE ->
                ifFourDigitYear(type.decode(((Number) stored).longValue()).toString());
            // The log holds milliseconds. Rounding outwards is right whether or not a reader allows for that.
            case TIMESTAMP -> {
                long microseconds = (Long) stored;
                long milliseconds = upper ? -Math.floorDiv(-microseconds, 1000) : Math.floorDiv(microseconds, 1000);
                yield ifFourDigitYear(MILLISECONDS.format(Instant.ofEpochMilli(milliseconds)));
            }
            case BOOLEAN, BINARY -> null;
        };
    }

    private static @Nullable String ifFourDigitYear(String iso) {
        return Character.isDigit(iso.charAt(0)) && !iso.startsWith("0000") ? iso : null;
    }
}
