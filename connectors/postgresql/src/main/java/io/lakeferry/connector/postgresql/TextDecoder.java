package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.connector.jdbc.SpelledValues;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.JavaValues;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one column from PostgreSQL's text, to just what {@link FieldDecoder} makes of their binary form. */
final class TextDecoder implements ChangeLog.Decoder {
    private static final Pattern UNUSUAL_TIME =
            Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)(?: (\\d\\d:[\\d:.]+))?(?:\\+00)?( BC)?");
    private static final int YEAR_DIGITS = 4;
    private static final int OFFSET_LENGTH = "+00".length();

    private final ColumnFormat format;
    private final ColumnType type;
    private final SpelledValues usual;

    TextDecoder(ColumnFormat format) {
        this.format = format;
        this.type = format.valueType();
        this.usual = new SpelledValues(type);
    }

    @Override
    public void decode(byte[] value, ColumnSink sink) {
        if (!format.isArray()) {
            decodeOne(value, sink);
            return;
        }
        List<byte @Nullable []> elements = elements(value);
        sink.beginArray(elements.size());
        for (byte[] element : elements) {
            if (element == null) {
                sink.writeNull();
            } else {
                decodeOne(element, sink);
            }
        }
    }

    private void decodeOne(byte[] value, ColumnSink sink) {
        switch (format.wire()) {
            case BOOLEAN -> sink.writeLong(value[0] == 't' ? 1 : 0);
            // The shortest digits of a float must not be rounded twice.
            case FLOAT4 -> sink.writeFloat(Float.parseFloat(text(value)));
            case DATE, TIMESTAMP -> decodeTime(value, sink);
            case NUMERIC -> {
                if (value[value.length - 1] > '9') {
                    throw ValueException.doesNotFit("NaN or infinity", type);
                }
                usual.write(value, 0, value.length, sink);
            }
            case INT2, INT4, INT8, UNSIGNED_INT4, FLOAT8, BYTES, JSONB, UUID -> {
                if (type instanceof ColumnType.Decimal) {
                    sink.writeLong(money(text(value)));
                } else if (type == Scalar.BINARY) {
                    byte[] bytes = HexFormat.of().parseHex(text(value), "\\x".length(), value.length);
                    sink.writeBytes(bytes, 0, bytes.length);
                } else {
                    usual.write(value, 0, value.length, sink);
                }
            }
        }
    }

    private static String text(byte[] value) {
        return new String(value, ISO_8859_1);
    }

    /** In any locale, its digits count the smallest unit. */
    private static long money(String text) {
        return Long.parseLong((text.contains("-") || text.contains("(") ? "-" : "") + text.replaceAll("\\D", ""));
    }

    private void decodeTime(byte[] value, ColumnSink sink) {
        if (value[YEAR_DIGITS] == '-' && value[value.length - 1] != 'C') {
            usual.write(
                    value,
                    0,
                    value[value.length - OFFSET_LENGTH] == '+' ? value.length - OFFSET_LENGTH : value.length,
                    sink);
            return;
        }
        Matcher parts = UNUSUAL_TIME.matcher(text(value));
        if (!parts.matches()) {
            throw ValueException.doesNotFit("infinity", type);
        }
        int year = Integer.parseInt(parts.group(1));
        LocalDate date = LocalDate.of(
                parts.group(5) == null ? year : 1 - year,
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)));
        sink.writeLong(JavaValues.encode(
                type == Scalar.DATE
                        ? date
                        : date.atTime(LocalTime.parse(parts.group(4))).toInstant(ZoneOffset.UTC)));
    }

    /** Elements stand between braces and commas, in double quotes if they hold such a sign, and then with backslashes. */
    private List<byte @Nullable []> elements(byte[] array) {
        if (array[0] != '{' || array[1] == '{') {
            throw ValueException.doesNotFit(
                    array[0] == '{' ? "an array of several dimensions" : "an array that does not start at index 1",
                    format.type());
        }
        List<byte @Nullable []> elements = new ArrayList<>();
        for (int position = 1; position < array.length - 1; position++) {
            boolean quoted = array[position] == '"';
            ByteArrayOutputStream element = new ByteArrayOutputStream();
            for (position += quoted ? 1 : 0;
                    quoted ? array[position] != '"' : array[position] != ',' && array[position] != '}';
                    position++) {
                position += array[position] == '\\' ? 1 : 0;
                element.write(array[position]);
            }
            position += quoted ? 1 : 0;
            elements.add(!quoted && element.toString(UTF_8).equals("NULL") ? null : element.toByteArray());
        }
        return elements;
    }
}
