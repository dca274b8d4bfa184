package io.lakeferry.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Single values as objects, for the few that are not worth an array: Boolean, Long, Float, Double, BigDecimal, String,
 * byte[], LocalDate, Instant or List.
 */
public final class JavaValues {
    private JavaValues() {}

    /**
     * Prepares a value for writing any number of times.
     *
     * @throws ValueException if the type cannot hold it
     */
    public static Consumer<ColumnSink> writer(ColumnType type, @Nullable Object value) {
        if (value == null) {
            return ColumnSink::writeNull;
        }
        if (value instanceof String || value instanceof byte[]) {
            byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
            return sink -> sink.writeBytes(bytes, 0, bytes.length);
        }
        if (value instanceof List<?> list) {
            List<Consumer<ColumnSink>> elements = list.stream()
                    .map(element -> writer(type.valueType(), element))
                    .toList();
            return sink -> {
                sink.beginArray(elements.size());
                elements.forEach(element -> element.accept(sink));
            };
        }
        if (value instanceof BigDecimal number) {
            return sink -> sink.writeDecimal(number, (ColumnType.Decimal) type);
        }
        if (value instanceof Float number) {
            return sink -> sink.writeFloat(number);
        }
        if (value instanceof Double number) {
            return sink -> sink.writeDouble(number);
        }
        long stored = encode(value);
        return sink -> sink.writeLong(stored);
    }

    /** The reverse of {@link ColumnType#decode}. An instant is floored to the microsecond. */
    public static long encode(Object value) {
        if (value instanceof LocalDate date) {
            if (date.toEpochDay() != (int) date.toEpochDay()) {
                throw ValueException.doesNotFit("a date", ColumnType.Scalar.DATE);
            }
            return date.toEpochDay();
        }
        if (value instanceof Instant instant) {
            try {
                return Math.addExact(
                        Math.multiplyExact(instant.getEpochSecond(), 1_000_000L), instant.getNano() / 1000);
            } catch (ArithmeticException e) {
                throw ValueException.doesNotFit("a time", ColumnType.Scalar.TIMESTAMP);
            }
        }
        return value instanceof Boolean flag ? (flag ? 1 : 0) : (Long) value;
    }

    /** Orders two values of one scalar type. Text is in the order of its UTF-8 bytes, as in Parquet and Delta. */
    @SuppressWarnings("unchecked")
    public static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
        }
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }
}
