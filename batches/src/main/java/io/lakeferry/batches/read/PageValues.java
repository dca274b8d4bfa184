package io.lakeferry.batches.read;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.source.ColumnSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The non-null values of a page or of a dictionary: either numbers, or pieces of one byte array. */
final class PageValues {
    private static final int INT96_BYTES = 12;
    private static final long EPOCH_JULIAN_DAY = 2_440_588;
    private static final long DAY_MICROSECONDS = 86_400_000_000L;

    private final StoredColumn.Form form;
    private long[] numbers = {};
    private byte[] bytes = {};
    private int[] starts = {};
    private int[] lengths = {};
    private int longest;

    private PageValues(StoredColumn.Form form) {
        this.form = form;
    }

    /** The two encodings that nearly all files use are read in loops over arrays, and the others by parquet-java. */
    static PageValues decode(
            StoredColumn column, Encoding encoding, ByteBuffer input, int count, @Nullable PageValues dictionary)
            throws IOException {
        PageValues values = new PageValues(column.form());
        if (count == 0) {
            return values;
        }
        if (encoding.usesDictionary()) {
            int bitWidth = input.get();
            values.lookUp(requireNonNull(dictionary), HybridDecoding.decode(input, count, bitWidth), count);
            return values;
        }
        PrimitiveType type = column.descriptor().getPrimitiveType();
        if (encoding == Encoding.PLAIN && type.getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN) {
            values.readPlain(type, input.order(ByteOrder.LITTLE_ENDIAN), count);
        } else {
            ValuesReader reader = encoding.getValuesReader(column.descriptor(), ValuesType.VALUES);
            reader.initFromPage(count, ByteBufferInputStream.wrap(input));
            values.readEach(type, reader, count);
        }
        values.convertTimes(count);
        return values;
    }

    private void readPlain(PrimitiveType type, ByteBuffer input, int count) {
        PrimitiveTypeName name = type.getPrimitiveTypeName();
        if (name.javaType == Binary.class) {
            cut(
                    input,
                    name == PrimitiveTypeName.INT96
                            ? INT96_BYTES
                            : name == PrimitiveTypeName.BINARY ? 0 : type.getTypeLength(),
                    count);
            return;
        }
        numbers = new long[count];
        if (name == PrimitiveTypeName.INT64 || name == PrimitiveTypeName.DOUBLE) {
            input.asLongBuffer().get(numbers);
        } else {
            IntBuffer ints = input.asIntBuffer();
            for (int i = 0; i < count; i++) {
                numbers[i] = ints.get(i);
            }
        }
    }

    /** @param fixedLength 0 if each value follows its length */
    private void cut(ByteBuffer input, int fixedLength, int count) {
        bytes = input.array();
        starts = new int[count];
        lengths = new int[count];
        int position = input.position();
        for (int i = 0; i < count; i++) {
            int length = fixedLength;
            if (length == 0) {
                length = input.getInt(position);
                position += Integer.BYTES;
            }
            starts[i] = input.arrayOffset() + position;
            lengths[i] = length;
            longest = Math.max(longest, length);
            position += length;
        }
    }

    private void readEach(PrimitiveType type, ValuesReader reader, int count) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        numbers = new long[count];
        for (int i = 0; i < count; i++) {
            switch (type.getPrimitiveTypeName()) {
                case BOOLEAN -> numbers[i] = reader.readBoolean() ? 1 : 0;
                case INT32 -> numbers[i] = reader.readInteger();
                case INT64 -> numbers[i] = reader.readLong();
                case FLOAT -> numbers[i] = Float.floatToRawIntBits(reader.readFloat());
                case DOUBLE -> numbers[i] = Double.doubleToRawLongBits(reader.readDouble());
                case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                    Binary value = reader.readBytes();
                    BytesUtils.writeIntLittleEndian(plain, value.length());
                    value.writeTo(plain);
                }
            }
        }
        if (plain.size() > 0) {
            cut(ByteBuffer.wrap(plain.toByteArray()).order(ByteOrder.LITTLE_ENDIAN), 0, count);
        }
    }

    private void convertTimes(int count) {
        if (form == StoredColumn.Form.MILLISECONDS) {
            Arrays.setAll(numbers, index -> Math.multiplyExact(numbers[index], 1000));
        } else if (form == StoredColumn.Form.INT96) {
            ByteBuffer times = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            numbers = new long[count];
            Arrays.setAll(
                    numbers,
                    index -> (times.getInt(starts[index] + Long.BYTES) - EPOCH_JULIAN_DAY) * DAY_MICROSECONDS
                            + times.getLong(starts[index]) / 1000);
        }
    }

    private void lookUp(PageValues dictionary, int[] indexes, int count) {
        if (form != StoredColumn.Form.BYTES && form != StoredColumn.Form.DECIMAL_BYTES) {
            numbers = new long[count];
            for (int i = 0; i < count; i++) {
                numbers[i] = dictionary.numbers[indexes[i]];
            }
            return;
        }
        bytes = dictionary.bytes;
        longest = dictionary.longest;
        starts = new int[count];
        lengths = new int[count];
        for (int i = 0; i < count; i++) {
            starts[i] = dictionary.starts[indexes[i]];
            lengths[i] = dictionary.lengths[indexes[i]];
        }
    }

    int longest() {
        return longest;
    }

    /** Writes the values at the first {@code count} indexes, each less {@code shift}. */
    void writeAll(int[] indexes, int count, int shift, ColumnSink sink) {
        if (form != StoredColumn.Form.NUMBER) {
            for (int i = 0; i < count; i++) {
                write(indexes[i] - shift, sink);
            }
            return;
        }
        for (int start = 0; start < count; ) {
            int end = indexes[count - 1] - indexes[start] == count - 1 - start ? count : start + 1;
            while (end < count && indexes[end] == indexes[end - 1] + 1) {
                end++;
            }
            sink.writeLongs(numbers, indexes[start] - shift, end - start);
            start = end;
        }
    }

    void write(int index, ColumnSink sink) {
        switch (form) {
            case NUMBER, MILLISECONDS, INT96 -> sink.writeLong(numbers[index]);
            case UNSIGNED_INT -> sink.writeLong(Integer.toUnsignedLong((int) numbers[index]));
            case UNSIGNED_LONG -> sink.writeUnscaled(new BigInteger(Long.toUnsignedString(numbers[index])));
            case FLOAT -> sink.writeFloat(Float.intBitsToFloat((int) numbers[index]));
            case DOUBLE -> sink.writeDouble(Double.longBitsToDouble(numbers[index]));
            case BYTES -> sink.writeBytes(bytes, starts[index], lengths[index]);
            case DECIMAL_BYTES -> sink.writeUnscaled(new BigInteger(bytes, starts[index], lengths[index]));
        }
    }
}
