package io.lakeferry.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import java.math.BigInteger;

/** Passes every value on; a subclass looks at some of them first. */
class ForwardingSink implements ColumnSink {
    final ColumnSink sink;

    ForwardingSink(ColumnSink sink) {
        this.sink = sink;
    }

    @Override
    public void writeNull() {
        sink.writeNull();
    }

    @Override
    public void writeLong(long value) {
        sink.writeLong(value);
    }

    @Override
    public void writeFloat(float value) {
        sink.writeFloat(value);
    }

    @Override
    public void writeDouble(double value) {
        sink.writeDouble(value);
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        sink.writeUnscaled(value);
    }

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {
        sink.writeBytes(bytes, offset, length);
    }

    @Override
    public void beginArray(int size) {
        sink.beginArray(size);
    }

    final void writeText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        sink.writeBytes(bytes, 0, bytes.length);
    }
}
