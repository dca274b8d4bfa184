package io.lakeferry.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.ValueSink;
import io.lakeferry.core.value.ValueText;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Converts one column's cells. It holds a value until it is known that all of its row can be written. */
final class FieldValue {
    private enum Form {
        NULL,
        LONG,
        TEXT,
        OTHER
    }

    private static final int LONG_DIGITS = 18;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private final TextField field;
    private final ColumnType type;
    private final NumberText number = new NumberText();
    private final TimeText time;
    private final boolean isNumber;
    private final int scale;

    /** Numbers with at most so many digits before the point surely fit the type, and a long. */
    private final int safeDigits;

    private Form form = Form.NULL;
    private long stored;
    private byte[] bytes = new byte[0];
    private int length;
    private Consumer<ColumnSink> other = ColumnSink::writeNull;

    FieldValue(TextField field, @Nullable String dateFormat) {
        ColumnType.Decimal digits = field.type().exactDigits().orElse(null);
        this.field = field;
        this.type = field.type();
        this.time = new TimeText(dateFormat);
        this.isNumber = digits != null || type == Scalar.FLOAT || type == Scalar.DOUBLE;
        this.scale = digits == null ? 0 : digits.scale();
        this.safeDigits = digits == null
                ? -1
                : Math.min(LONG_DIGITS, digits.precision() - (type instanceof Scalar ? 1 : 0)) - scale;
    }

    String name() {
        return field.name();
    }

    /** For a column that has this value in every row. */
    void fix(@Nullable String text) {
        form = Form.OTHER;
        other = JavaValues.writer(type, text == null ? null : ValueText.parse(type, text));
    }

    /** @throws ValueException if the cell is no value of the type */
    void take(TextRow row, int cell) {
        form = Form.NULL;
        if (row.kind(cell) == TextRow.Kind.NULL) {
            return;
        }
        if (type == Scalar.STRING) {
            encode(row, cell);
            return;
        }
        int start = row.bareStart(cell);
        int end = row.bareEnd(cell);
        if (start >= end) {
            return;
        }
        if (type.isTime()) {
            takeTime(row.chars(), start, end);
        } else if (isNumber
                && number.parse(row.chars(), start, end, row.kind(cell) == TextRow.Kind.NUMBER ? '.' : field.point())) {
            takeNumber();
        } else if (isNumber && !row.text(cell).strip().matches("NaN|-?Infinity")) {
            throw misfit();
        } else {
            takeOther(row.text(cell));
        }
    }

    private void encode(TextRow row, int cell) {
        char[] chars = row.chars();
        int start = row.start(cell);
        int all = 0;
        length = row.end(cell) - start;
        if (bytes.length < length) {
            bytes = new byte[2 * length];
        }
        for (int index = 0; index < length; index++) {
            all |= chars[start + index];
            bytes[index] = (byte) chars[start + index];
        }
        if (all >= 0x80) {
            try {
                ByteBuffer encoded = UTF_8.newEncoder().encode(CharBuffer.wrap(chars, start, length));
                length = encoded.remaining();
                bytes = bytes.length < length ? new byte[length] : bytes;
                encoded.get(bytes, 0, length);
            } catch (CharacterCodingException e) {
                throw new ValueException(
                        "the text has half of a character",
                        "Correct the row, or set such rows aside with 'badRowsTo'.");
            }
        }
        form = Form.TEXT;
    }

    private void takeTime(char[] chars, int start, int end) {
        if (!time.parse(chars, start, end, field.dayFirst()) || (type == Scalar.DATE && !time.isWholeDay())) {
            throw misfit();
        }
        stored = type == Scalar.DATE ? time.epochDay() : time.epochMicroseconds();
        form = Form.LONG;
    }

    private void takeNumber() {
        if (number.isSmall() && number.wholeDigits() <= safeDigits && number.scale() <= scale) {
            stored = number.unscaled() * POWERS[scale - number.scale()];
            form = Form.LONG;
        } else {
            takeOther(number.value().toString());
        }
    }

    private void takeOther(String text) {
        try {
            fix(text);
            // Only writing tells whether a decimal fits.
            other.accept(new ValueSink(type, value -> {}));
        } catch (ValueException e) {
            throw misfit();
        }
    }

    private ValueException misfit() {
        return new ValueException(
                "the value does not fit the type " + type.typeName(),
                "Correct the row, set 'nullText', 'decimal' or 'dateFormat', or set such rows aside with 'badRowsTo'.");
    }

    void writeTo(ColumnSink sink) {
        switch (form) {
            case NULL -> sink.writeNull();
            case LONG -> sink.writeLong(stored);
            case TEXT -> sink.writeBytes(bytes, 0, length);
            case OTHER -> other.accept(sink);
        }
    }
}
