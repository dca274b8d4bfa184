package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;

/** Spells one decoded value, so that a message can name its row. */
final class ValueText implements ColumnSink {
    private static final int MAX_BYTES = 256;

    private final ColumnType type;
    private String text = "?";

    ValueText(ColumnType type) {
        this.type = type;
    }

    @Override
    public void writeNull() {
        text = "NULL";
    }

    @Override
    public void writeLong(long value) {
        text = type.decode(value).toString();
    }

    @Override
    public void writeFloat(float value) {
        text = Float.toString(value);
    }

    @Override
    public void writeDouble(double value) {
        text = Double.toString(value);
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        text = new BigDecimal(value, ((ColumnType.Decimal) type).scale()).toPlainString();
    }

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {
        int shown = Math.min(length, MAX_BYTES);
        text = type == ColumnType.Scalar.BINARY
                ? "\\x" + HexFormat.of().formatHex(bytes, offset, offset + shown)
                : new String(bytes, offset, shown, UTF_8);
    }

    @Override
    public void beginArray(int size) {
        text = "an array";
    }

    @Override
    public String toString() {
        return text;
    }
}
