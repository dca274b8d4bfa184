package io.lakeferry.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands on each value as an object, in the forms of {@link JavaValues}. */
public class ValueSink implements ColumnSink {
    private final ColumnType type;
    private final Consumer<@Nullable Object> receiver;
    private List<@Nullable Object> elements = new ArrayList<>();
    private int elementsLeft;

    public ValueSink(ColumnType type, Consumer<@Nullable Object> receiver) {
        this.type = type.valueType();
        this.receiver = receiver;
    }

    private void accept(@Nullable Object value) {
        if (elementsLeft == 0) {
            receiver.accept(value);
            return;
        }
        elements.add(value);
        if (--elementsLeft == 0) {
            receiver.accept(elements);
        }
    }

    @Override
    public void writeNull() {
        accept(null);
    }

    @Override
    public void writeLong(long value) {
        accept(type.decode(value));
    }

    @Override
    public void writeFloat(float value) {
        accept(value);
    }

    @Override
    public void writeDouble(double value) {
        accept(value);
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        accept(new BigDecimal(value, ((ColumnType.Decimal) type).scale()));
    }

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {
        accept(
                type == ColumnType.Scalar.BINARY
                        ? Arrays.copyOfRange(bytes, offset, offset + length)
                        : new String(bytes, offset, length, UTF_8));
    }

    @Override
    public void beginArray(int size) {
        elements = new ArrayList<>();
        elementsLeft = size;
        if (size == 0) {
            receiver.accept(elements);
        }
    }
}
