package io.lakeferry.core.value;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigInteger;
import java.util.List;

/** Lets only those values into a database's column that it keeps unchanged: databases round, pad and cut in silence. */
public final class SqlValues {
    private SqlValues() {}

    /** Takes values of the source's column, and writes them as the destination's. */
    public static ColumnSink into(Column column, ColumnType from, SqlType origin, Load load, ColumnSink sink) {
        SqlTraits traits = requireNonNull(load.sql()).traits();
        SqlType type = column.sqlType();
        if (column.valueMeaning().isTime()) {
            return Casts.of(
                    from,
                    column.valueMeaning(),
                    new SqlTimes(column, traits, load.settings().columns().cutTimes(), sink));
        }
        // These have several spellings, of which a comparison needs one.
        boolean respelled = type.kind() == SqlType.Kind.UUID
                || type.kind() == SqlType.Kind.TIME
                || type.kind() == SqlType.Kind.NUMBER;
        if (!respelled && type.isOf(traits.vendor()) && type.equals(origin)) {
            return Casts.of(from, column.type(), sink);
        }
        ColumnSink checked = column.type() == Scalar.STRING
                ? new SqlTexts(column, traits, origin.isOf(traits.vendor()), sink)
                : new Checked(column, traits, sink);
        return from instanceof ColumnType.Array && column.type() == Scalar.STRING
                ? asJson(from, checked)
                : Casts.of(from, column.type(), checked);
    }

    private static ColumnSink asJson(ColumnType array, ColumnSink text) {
        return new ValueSink(
                array,
                value -> JavaValues.writer(
                                Scalar.STRING,
                                value == null
                                        ? null
                                        : Json.toText(((List<?>) value)
                                                .stream()
                                                        .map(element -> element == null
                                                                        || element instanceof Number
                                                                        || element instanceof Boolean
                                                                ? element
                                                                : ValueText.of(array.valueType(), element))
                                                        .toList()))
                        .accept(text));
    }

    static ValueException doesNotFit(String what, Column column) {
        return new ValueException(
                what + " does not fit the destination's " + column.shownType(),
                "Correct the row, or give the destination's column a type that holds it; 'type: string' under 'columns' creates it as text.");
    }

    /** Numbers and binary data. A database without NaN has only one zero. */
    private static final class Checked extends ForwardingSink {
        private final Column column;
        private final SqlType type;
        private final boolean finiteOnly;

        Checked(Column column, SqlTraits traits, ColumnSink sink) {
            super(sink);
            this.column = column;
            this.type = column.sqlType();
            this.finiteOnly = !traits.can(SqlTraits.Holds.NAN_AND_INFINITY);
        }

        @Override
        public void writeLong(long value) {
            require(
                    type.kind() != SqlType.Kind.UNSIGNED
                            || (value >= 0 && Long.SIZE - Long.numberOfLeadingZeros(value) <= type.size()),
                    "a number");
            sink.writeLong(value);
        }

        @Override
        public void writeUnscaled(BigInteger value) {
            require(
                    type.kind() != SqlType.Kind.UNSIGNED || (value.signum() >= 0 && value.bitLength() <= type.size()),
                    "a number");
            sink.writeUnscaled(value);
        }

        @Override
        public void writeFloat(float value) {
            require(!finiteOnly || Float.isFinite(value), "NaN or infinity");
            sink.writeFloat(finiteOnly && value == 0 ? 0 : value);
        }

        @Override
        public void writeDouble(double value) {
            require(!finiteOnly || Double.isFinite(value), "NaN or infinity");
            sink.writeDouble(finiteOnly && value == 0 ? 0 : value);
        }

        @Override
        public void writeBytes(byte[] bytes, int offset, int length) {
            require(
                    !type.isVerbatim()
                            || type.size() == 0
                            || (type.kind() == SqlType.Kind.PADDED ? length == type.size() : length <= type.size()),
                    "binary data of this length");
            sink.writeBytes(bytes, offset, length);
        }

        private void require(boolean fits, String what) {
            if (!fits) {
                throw doesNotFit(what, column);
            }
        }
    }
}
