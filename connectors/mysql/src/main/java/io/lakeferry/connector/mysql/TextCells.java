package io.lakeferry.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lakeferry.connector.jdbc.write.Cells;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;

/** Encodes one column for LOAD DATA: fields end with a tab, rows with a line break, and binary data is in hexadecimal. */
final class TextCells extends Cells {
    private static final int MAX_NUMBER_BYTES = 64;
    private static final long DAY_MICROSECONDS = 86_400_000_000L;
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(US_ASCII);

    private final ColumnType type;
    private final int scale;
    private final byte terminator;

    TextCells(ColumnType type, boolean last) {
        this.type = type;
        this.scale = type instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        this.terminator = (byte) (last ? '\n' : '\t');
    }

    private void end() {
        bytes[length++] = terminator;
        endCell();
    }

    private void writeAscii(String text) {
        reserve(text.length() + 1);
        for (int index = 0; index < text.length(); index++) {
            bytes[length++] = (byte) text.charAt(index);
        }
        end();
    }

    @Override
    public void writeNull() {
        writeAscii("\\N");
    }

    @Override
    public void writeLong(long value) {
        reserve(MAX_NUMBER_BYTES);
        if (type.isTime()) {
            time(value);
        } else if (value == Long.MIN_VALUE) {
            writeAscii(BigDecimal.valueOf(value, scale).toPlainString());
            return;
        } else {
            number(value);
        }
        end();
    }

    private void number(long value) {
        if (value < 0) {
            bytes[length++] = '-';
        }
        int count = 1;
        for (long rest = Math.abs(value); rest >= 10; rest /= 10) {
            count++;
        }
        digits(Math.abs(value), Math.max(count, scale + 1));
        if (scale > 0) {
            System.arraycopy(bytes, length - scale, bytes, length - scale + 1, scale);
            bytes[length++ - scale] = '.';
        }
    }

    /** The server reads YYYYMMDD and YYYYMMDDhhmmss.ffffff, by their lengths. */
    private void time(long value) {
        LocalDate date = LocalDate.ofEpochDay(type == Scalar.DATE ? value : Math.floorDiv(value, DAY_MICROSECONDS));
        digits(date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth(), 8);
        if (type != Scalar.DATE) {
            long microseconds = Math.floorMod(value, DAY_MICROSECONDS);
            long seconds = microseconds / 1_000_000;
            digits(seconds / 3600 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60, 6);
            bytes[length++] = '.';
            digits(microseconds % 1_000_000, SqlType.MICROSECOND_DIGITS);
        }
    }

    private void digits(long value, int count) {
        long rest = value;
        for (int index = length + count - 1; index >= length; index--, rest /= 10) {
            bytes[index] = (byte) ('0' + rest % 10);
        }
        length += count;
    }

    /** The shortest digits of the largest float lie beyond it, and the server would refuse them. */
    @Override
    public void writeFloat(float value) {
        writeDouble(value);
    }

    @Override
    public void writeDouble(double value) {
        writeAscii(Double.toString(value));
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        writeAscii(new BigDecimal(value, scale).toPlainString());
    }

    @Override
    public void writeBytes(byte[] source, int offset, int size) {
        reserve(2 * size + 1);
        for (int index = offset; index < offset + size; index++) {
            byte next = source[index];
            if (type == Scalar.BINARY) {
                bytes[length++] = HEX_DIGITS[(next >> 4) & 0xF];
                bytes[length++] = HEX_DIGITS[next & 0xF];
                continue;
            }
            if (next == '\\' || next == '\t' || next == '\n') {
                bytes[length++] = '\\';
            }
            bytes[length++] = next;
        }
        end();
    }

    @Override
    public void beginArray(int size) {
        throw new IllegalStateException("arrays come as text");
    }
}
