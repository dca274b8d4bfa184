package io.lakeferry.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Changes a column's type. A value arrives unchanged or fails; only a cast to float or double takes the nearest. */
public final class Casts {
    private static final int MAX_LONG_DIGITS = 18;

    private Casts() {}

    public static boolean exists(ColumnType from, ColumnType to) {
        if (from instanceof ColumnType.Array source && to instanceof ColumnType.Array target) {
            return exists(source.element(), target.element());
        }
        if (from instanceof ColumnType.Array || to instanceof ColumnType.Array || to instanceof ColumnType.Foreign) {
            return false;
        }
        return from.equals(to)
                || from == Scalar.STRING
                || to == Scalar.STRING
                || (isArithmetic(from) && isArithmetic(to))
                || (from.isTime() && to.isTime());
    }

    private static boolean isArithmetic(ColumnType type) {
        return type.exactDigits().isPresent()
                || type == Scalar.BOOLEAN
                || type == Scalar.FLOAT
                || type == Scalar.DOUBLE;
    }

    /** Takes values of the type {@code from}, and writes them as the column's. */
    public static ColumnSink into(Column column, ColumnType from, ColumnSink sink) {
        Integer limit = column.maxLength();
        return of(from, column.type(), limit == null ? sink : limited(limit, sink));
    }

    /** Takes values of the type {@code from}, and writes them as {@code to}. */
    public static ColumnSink of(ColumnType from, ColumnType to, ColumnSink sink) {
        ColumnType source = from.valueType();
        ColumnType target = to.valueType();
        if (source.equals(target) || (source.isTimestamp() && target.isTimestamp())) {
            return sink;
        }
        return new Converting(source, target, sink);
    }

    private static ColumnSink limited(int characters, ColumnSink sink) {
        return new ValueSink(Scalar.STRING, value -> {
            if (value instanceof String text && text.codePointCount(0, text.length()) > characters) {
                throw ValueException.doesNotFit("the text", new ColumnType.Foreign("varchar(" + characters + ")"));
            }
            JavaValues.writer(Scalar.STRING, value).accept(sink);
        });
    }

    /** Ordinary numbers go from one exact type to another by one multiplication; all else goes by way of an object. */
    private static final class Converting extends ValueSink {
        private final ColumnSink sink;
        private final ColumnType from;
        private final ColumnType to;
        private final long factor;
        /** The stored numbers below this size surely fit. */
        private final long limit;

        Converting(ColumnType from, ColumnType to, ColumnSink sink) {
            super(
                    from,
                    value -> JavaValues.writer(to, value == null ? null : convertFrom(from, value, to))
                            .accept(sink));
            this.sink = sink;
            this.from = from;
            this.to = to;
            ColumnType.Decimal source = from.exactDigits().orElse(null);
            ColumnType.Decimal target = to.exactDigits().orElse(null);
            int shift = source == null || target == null ? -1 : target.scale() - source.scale();
            int digits =
                    target == null ? 0 : Math.min(MAX_LONG_DIGITS, target.precision() - (to instanceof Scalar ? 1 : 0));
            boolean direct = shift >= 0 && shift <= digits;
            this.factor = direct ? BigInteger.TEN.pow(shift).longValueExact() : 0;
            this.limit = direct ? BigInteger.TEN.pow(digits - shift).longValueExact() : 0;
        }

        @Override
        public void writeLong(long value) {
            if (value < limit && value > -limit) {
                sink.writeLong(value * factor);
            } else {
                super.writeLong(value);
            }
        }

        @Override
        public void beginArray(int size) {
            sink.beginArray(size);
        }

        @Override
        public void writeExactTime(OffsetDateTime value) {
            if (to == Scalar.STRING) {
                JavaValues.writer(to, ValueText.ofExact(from, value)).accept(sink);
            } else if (value.getNano() == 0) {
                super.writeExactTime(value);
            } else {
                throw ValueException.doesNotFit("a time", to);
            }
        }

        @Override
        public void writeInvalidDate(String text, String remedy) {
            if (to == Scalar.STRING) {
                JavaValues.writer(to, text).accept(sink);
            } else {
                super.writeInvalidDate(text, remedy);
            }
        }
    }

    private static Object convertFrom(ColumnType from, Object value, ColumnType to) {
        if (to == Scalar.STRING) {
            return ValueText.of(from, value);
        }
        if (value instanceof String text) {
            return to == Scalar.BINARY ? text.getBytes(UTF_8) : convert(ValueText.parse(to, text), to);
        }
        return convert(value, to);
    }

    /** Between times, or between numbers and booleans. */
    static Object convert(Object value, ColumnType to) {
        if (to.isTime()) {
            Instant instant = value instanceof LocalDate date
                    ? date.atStartOfDay(ZoneOffset.UTC).toInstant()
                    : (Instant) value;
            if (!instant.equals(instant.truncatedTo(to == Scalar.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS))) {
                throw ValueException.doesNotFit("a time", to);
            }
            return to == Scalar.DATE ? LocalDate.ofInstant(instant, ZoneOffset.UTC) : instant;
        }
        Number number = value instanceof Boolean flag ? (Number) (flag ? 1L : 0L) : (Number) value;
        boolean finite = number instanceof BigDecimal || Double.isFinite(number.doubleValue());
        if (to == Scalar.FLOAT || to == Scalar.DOUBLE) {
            Number nearest = to == Scalar.FLOAT ? (Number) number.floatValue() : (Number) number.doubleValue();
            if (finite && !Double.isFinite(nearest.doubleValue())) {
                throw ValueException.doesNotFit("a number", to);
            }
            return nearest;
        }
        if (!finite) {
            throw ValueException.doesNotFit("NaN or infinity", to);
        }
        // A float stands for the digits that it is shown with.
        return exact(number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()), to);
    }

    private static Object exact(BigDecimal number, ColumnType to) {
        if (to instanceof ColumnType.Decimal) {
            return number;
        }
        try {
            long whole = to == Scalar.BYTE
                    ? number.byteValueExact()
                    : to == Scalar.SHORT
                            ? number.shortValueExact()
                            : to == Scalar.INTEGER ? number.intValueExact() : number.longValueExact();
            if (to != Scalar.BOOLEAN || whole == 0 || whole == 1) {
                return to.decode(whole);
            }
        } catch (ArithmeticException tooLargeOrFractional) {
            // Reported below.
        }
        throw ValueException.doesNotFit("a number", to);
    }

    /** Whether {@code to} is another type that holds every value of {@code from}. */
    public static boolean widens(ColumnType from, ColumnType to) {
        if (from instanceof ColumnType.Array source && to instanceof ColumnType.Array target) {
            return widens(source.element(), target.element());
        }
        ColumnType.Decimal source = from.exactDigits().orElse(null);
        ColumnType.Decimal target = to.exactDigits().orElse(null);
        if (source == null || from.equals(to)) {
            return (from == Scalar.FLOAT && to == Scalar.DOUBLE) || (from == Scalar.DATE && to.isTimestamp());
        }
        if (target == null) {
            return to == Scalar.DOUBLE && from instanceof Scalar && from != Scalar.LONG;
        }
        // An integer type holds only some of the numbers of its greatest length.
        int wholeDigits = target.precision() - target.scale() - (to instanceof Scalar ? 1 : 0);
        return target.scale() >= source.scale() && wholeDigits >= source.precision() - source.scale();
    }
}
