package io.lakeferry.connector.postgresql;

import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.value.ValueSink;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts the messages of a binary COPY into fields. The server sends one row in each, and the header with the first. */
final class CopyDecoder {
    static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0};
    private static final int NULL = -1;
    private static final int TRAILER = -1;
    private static final int ARRAY_HEADER_BYTES = 3 * Integer.BYTES;

    private final List<SourceColumn> columns;
    private final FieldDecoder[] fields;
    private final RowSink sink;
    private boolean headerSeen;
    private long rows;

    CopyDecoder(RelationShape shape, RowSink sink) {
        this.columns = shape.columns();
        this.sink = sink;
        this.fields = IntStream.range(0, columns.size())
                .mapToObj(index -> new FieldDecoder(shape.formats().get(index), sink.column(index)))
                .toArray(FieldDecoder[]::new);
    }

    void decode(byte[] message) {
        int position = headerSeen ? 0 : skipHeader(message);
        while (position < message.length) {
            int fieldCount = BigEndian.int16(message, position);
            position += Short.BYTES;
            if (fieldCount == fields.length) {
                position = decodeRow(message, position);
            } else if (fieldCount != TRAILER) {
                throw new IllegalStateException("a COPY row has " + fieldCount + " fields, not " + fields.length);
            }
        }
    }

    private int skipHeader(byte[] message) {
        if (!Arrays.equals(message, 0, SIGNATURE.length, SIGNATURE, 0, SIGNATURE.length)) {
            throw new IllegalStateException("the COPY stream is not in binary format");
        }
        headerSeen = true;
        int extension = SIGNATURE.length + Integer.BYTES;
        return extension + Integer.BYTES + BigEndian.int32(message, extension);
    }

    private int decodeRow(byte[] message, int start) {
        int position = start;
        int column = 0;
        rows++;
        try {
            for (; column < fields.length; column++) {
                FieldDecoder field = fields[column];
                int length = BigEndian.int32(message, position);
                position += Integer.BYTES;
                if (length == NULL) {
                    field.sink().writeNull();
                    continue;
                }
                if (field.isArray()) {
                    decodeArray(field, message, position);
                } else {
                    field.decode(message, position, length);
                }
                position += length;
            }
        } catch (ValueException e) {
            throw e.in(columns, column, rows, index -> value(message, start, index));
        }
        sink.endRow();
        return position;
    }

    private static void decodeArray(FieldDecoder field, byte[] message, int start) {
        int dimensions = BigEndian.int32(message, start);
        if (dimensions == 0) {
            field.sink().beginArray(0);
            return;
        }
        int size = BigEndian.int32(message, start + ARRAY_HEADER_BYTES);
        int lowerBound = BigEndian.int32(message, start + ARRAY_HEADER_BYTES + Integer.BYTES);
        if (dimensions > 1 || lowerBound != 1) {
            throw ValueException.doesNotFit(
                    dimensions > 1 ? "an array of several dimensions" : "an array that does not start at index 1",
                    field.format().type());
        }
        field.sink().beginArray(size);
        int position = start + ARRAY_HEADER_BYTES + 2 * Integer.BYTES;
        for (int element = 0; element < size; element++) {
            int length = BigEndian.int32(message, position);
            position += Integer.BYTES;
            if (length == NULL) {
                field.sink().writeNull();
            } else {
                field.decode(message, position, length);
                position += length;
            }
        }
    }

    private @Nullable Object value(byte[] message, int start, int column) {
        int position = start;
        for (int skipped = 0; skipped < column; skipped++) {
            position += Integer.BYTES + Math.max(0, BigEndian.int32(message, position));
        }
        int length = BigEndian.int32(message, position);
        if (length == NULL) {
            return null;
        }
        ColumnFormat format = fields[column].format();
        AtomicReference<@Nullable Object> value = new AtomicReference<>("?");
        try {
            if (!format.isArray()) {
                new FieldDecoder(format, new ValueSink(format.type(), value::set))
                        .decode(message, position + Integer.BYTES, length);
            }
        } catch (ValueException ignored) {
            // The other values still help to find the row.
        }
        return value.get();
    }
}
