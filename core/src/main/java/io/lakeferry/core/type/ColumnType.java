package io.lakeferry.core.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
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
            return new Decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (name.startsWith("array<")) {
            return new Array(parse(name.substring("array<".length(), name.length() - 1)));
        }
        return new Foreign(name);
    }

    /** The Java value for the number by which a boolean, date, timestamp, decimal or integer is stored. */
    default Object decode(long stored) {
        if (this instanceof Decimal decimal) {
            return BigDecimal.valueOf(stored, decimal.scale());
        }
        if (this == Scalar.DATE) {
            return LocalDate.ofEpochDay(stored);
        }
        if (this == Scalar.TIMESTAMP) {
            return Instant.EPOCH.plus(stored, ChronoUnit.MICROS);
        }
        return this == Scalar.BOOLEAN ? (Object) (stored != 0) : (Object) stored;
    }

    enum Scalar implements ColumnType {
        BOOLEAN,
        SHORT,
        INTEGER,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        /** Days since 1970-01-01 in the proleptic Gregorian calendar. */
        DATE,
        /** Microseconds since 1970-01-01 UTC. A value without a zone keeps its digits, as UTC. */
        TIMESTAMP;

        @Override
        public String typeName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements ColumnType {
        public static final int MAX_PRECISION = 38;
        private static final Pattern NAME = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");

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
