package io.lakeferry.connector.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** MySQL's binary JSON, spelled as the server spells it. */
final class JsonText implements JsonFormatter {
    /** A double with more digits before the point, or more zeros after it, is given with an exponent. */
    private static final int MAX_PLAIN_DIGITS = 15;

    private final StringBuilder text = new StringBuilder();

    private JsonText() {}

    static String of(byte[] binary) {
        if (binary.length == 0) {
            return "null";
        }
        JsonText formatter = new JsonText();
        try {
            JsonBinary.parse(binary, formatter);
        } catch (IOException e) {
            throw ValueException.doesNotFit("the log's JSON", Scalar.STRING);
        }
        return formatter.text.toString();
    }

    private void append(Object part) {
        text.append(part);
    }

    @Override
    public void beginObject(int size) {
        append('{');
    }

    @Override
    public void beginArray(int size) {
        append('[');
    }

    @Override
    public void endObject() {
        append('}');
    }

    @Override
    public void endArray() {
        append(']');
    }

    @Override
    public void nextEntry() {
        append(", ");
    }

    @Override
    public void name(String name) {
        value(name);
        append(": ");
    }

    @Override
    public void value(String value) {
        append('"');
        for (int index = 0; index < value.length(); index++) {
            char letter = value.charAt(index);
            int escape = "\"\\\b\f\n\r\t".indexOf(letter);
            append(
                    escape >= 0
                            ? "\\" + "\"\\bfnrt".charAt(escape)
                            : letter < ' ' ? "\\u" + HexFormat.of().toHexDigits(letter) : letter);
        }
        append('"');
    }

    @Override
    public void value(int value) {
        append(value);
    }

    @Override
    public void value(long value) {
        append(value);
    }

    @Override
    public void value(BigInteger value) {
        append(value);
    }

    @Override
    public void value(BigDecimal value) {
        append(value.toPlainString());
    }

    @Override
    public void value(boolean value) {
        append(value);
    }

    @Override
    public void valueNull() {
        append("null");
    }

    @Override
    public void value(double value) {
        BigDecimal number = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        int point = number.precision() - number.scale();
        if (point > -MAX_PLAIN_DIGITS && (point <= MAX_PLAIN_DIGITS || number.scale() > 0)) {
            append((value == 0 && 1 / value < 0 ? "-" : "")
                    + number.toPlainString()
                    + (number.scale() > 0 ? "" : ".0"));
        } else {
            append(number.movePointLeft(point - 1).stripTrailingZeros().toPlainString() + "e" + (point - 1));
        }
    }

    @Override
    public void valueYear(int year) {
        append(year);
    }

    @Override
    public void valueDate(int year, int month, int day) {
        format("%04d-%02d-%02d", year, month, day);
    }

    @Override
    public void valueDatetime(int year, int month, int day, int hour, int minute, int second, int microsecond) {
        format("%04d-%02d-%02d %02d:%02d:%02d.%06d", year, month, day, hour, minute, second, microsecond);
    }

    @Override
    public void valueTime(int hour, int minute, int second, int microsecond) {
        format("%02d:%02d:%02d.%06d", hour, minute, second, microsecond);
    }

    @Override
    public void valueTimestamp(long seconds, int microsecond) {
        throw ValueException.doesNotFit("a timestamp in the log's JSON", Scalar.STRING);
    }

    @Override
    public void valueOpaque(com.github.shyiko.mysql.binlog.event.deserialization.ColumnType type, byte[] value) {
        value("base64:type" + type.getCode() + ":"
                + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(value));
    }

    private void format(String form, Object... numbers) {
        value(String.format(Locale.ROOT, form, numbers));
    }
}
