package io.lakeferry.core.destination;

import io.lakeferry.core.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param firstRows values as Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal, String, byte[], LocalDate,
 *     Instant or List
 */
public record Preview(
        long version,
        List<Column> columns,
        long rows,
        @Nullable Position position,
        List<List<@Nullable Object>> firstRows) {}
