package io.lakeferry.core.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column's type between source and destination. Its text form is Delta's name for it. */
public sealed interface ColumnType {
    @JsonValue
    String typeName();

    @JsonCreator
    static ColumnType parse(String name) {
        for (Scalar scalar : Scalar.values()) {
            if (scalar.typeName().equals(name)) {
                return scalar;
            }
        }
        Matcher decimal = Decimal.NAME.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            return precision < 1 || precision > Decimal.MAX_PRECISION || scale > precision
                    ? new Foreign(name)
                    : new Decimal(precision, scale);
        }
        if (name.startsWith("array<") && name.endsWith(">")) {
            return new Array(parse(name.substring("array<".length(), name.length() - 1)));
        }
        return new Foreign(name);
    }

    /** The type itself or, for an array, that of its elements. */
    default ColumnType valueType() {
        return this instanceof Array array ? array.element() : this;
    }

    default boolean isTimestamp() {
        return this == Scalar.TIMESTAMP || this == Scalar.TIMESTAMP_NTZ;
    }

    default boolean isTime() {
        return isTimestamp() || this == Scalar.DATE;
    }

    /** For an integer or decimal type, the smallest decimal that holds all of its values. */
    default Optional<Decimal> exactDigits() {
        int digits = this == Scalar.BYTE
                ? 3
                : this == Scalar.SHORT ? 5 : this == Scalar.INTEGER ? 10 : this == Scalar.LONG ? 19 : 0;
        return Optional.ofNullable(
                this instanceof Decimal decimal ? decimal : digits == 0 ? null : new Decimal(digits, 0));
    }

    /** The Java value for the number by which a boolean, date, timestamp, decimal or integer is stored. */
    default Object decode(long stored) {
        if (this instanceof Decimal decimal) {
            return BigDecimal.valueOf(stored, decimal.scale());
        }
        if (this == Scalar.DATE) {
            return LocalDate.ofEpochDay(stored);
        }
        if (isTimestamp()) {
            return Instant.EPOCH.plus(stored, ChronoUnit.MICROS);
        }
        return this == Scalar.BOOLEAN ? (Object) (stored != 0) : (Object) stored;
    }

    enum Scalar implements ColumnType {
        BOOLEAN,
        BYTE,
        SHORT,
        INTEGER,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        /** Days since 1970-01-01 in the proleptic Gregorian calendar. */
        DATE,
        /** Microseconds since 1970-01-01 UTC. */
        TIMESTAMP,
        /** A time without a zone: its digits, stored as if they were in UTC. */
        TIMESTAMP_NTZ;

        @Override
        public String typeName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements ColumnType {
        public static final int MAX_PRECISION = 38;
        private static final Pattern NAME = Pattern.compile("decimal\\((\\d{1,9}),(\\d{1,9})\\)");

        /** The type that holds every value of a SQL {@code numeric(precision, scale)}: a decimal, or else text. */
        public static ColumnType holding(int precision, int scale) {
            int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
            return precision > 0 && digits <= MAX_PRECISION ? new Decimal(digits, Math.max(scale, 0)) : Scalar.STRING;
        }

        @Override
        public String typeName() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    /** A list of scalars or decimals, any of which may be null. */
    record Array(ColumnType element) implements ColumnType {
        @Override
        public String typeName() {
            return "array<" + element.typeName() + ">";
        }
    }

    /** A type that someone else gave to a destination column, and that no source produces. */
    record Foreign(String typeName) implements ColumnType {}
}
