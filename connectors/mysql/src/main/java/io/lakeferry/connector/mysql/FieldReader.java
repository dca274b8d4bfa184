package io.lakeferry.connector.mysql;

import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Parses the values of one column from the server's text. */
final class FieldReader implements RowAccess.Reader {
    private static final int LONG_DIGITS = 18;
    private static final int DATE_LENGTH = 10;
    private static final int FRACTION_START = 20;

    private final ColumnType type;
    private final int scale;
    private final boolean zeroDateIsNull;

    FieldReader(ColumnType type, boolean zeroDateIsNull) {
        this.type = type;
        this.scale = type instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        this.zeroDateIsNull = zeroDateIsNull;
    }

    @Override
    public void copy(ResultSet row, int position, ColumnSink sink) throws SQLException {
        Field field = row.getObject(position, Field.class);
        if (field == null) {
            sink.writeNull();
        } else if (type instanceof Scalar scalar) {
            switch (scalar) {
                case STRING, BINARY -> sink.writeBytes(field.bytes(), field.start(), field.length());
                case BYTE, SHORT, INTEGER, LONG ->
                    sink.writeLong(field.length() <= LONG_DIGITS ? digits(field) : Long.parseLong(field.text()));
                case BOOLEAN -> sink.writeLong(flag(digits(field)));
                case FLOAT -> sink.writeFloat((float) Double.parseDouble(field.text()));
                case DOUBLE -> sink.writeDouble(Double.parseDouble(field.text()));
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> time(field, sink);
            }
        } else if (isShortDecimal(field)) {
            sink.writeLong(digits(field));
        } else {
            sink.writeDecimal(new BigDecimal(field.text()), (ColumnType.Decimal) type);
        }
    }

    /** Whether its digits, read as one number, are surely an unscaled value of the type. */
    private boolean isShortDecimal(Field field) {
        int point = field.length() - scale - 1;
        return field.length() <= Math.min(LONG_DIGITS, ((ColumnType.Decimal) type).precision() + (scale == 0 ? 0 : 1))
                && (scale == 0 || (point >= 0 && field.bytes()[field.start() + point] == '.'));
    }

    /** Passes over a point. */
    private static long digits(Field field) {
        byte[] bytes = field.bytes();
        long value = 0;
        for (int index = field.start(); index < field.start() + field.length(); index++) {
            if (bytes[index] >= '0') {
                value = value * 10 + (bytes[index] - '0');
            }
        }
        return bytes[field.start()] == '-' ? -value : value;
    }

    private static long flag(long value) {
        if (value != 0 && value != 1) {
            throw new ValueException(
                    "a number other than 0 or 1 does not fit the type boolean",
                    "Add tinyInt1isBit=false to the url, to read tinyint(1) as a number.");
        }
        return value;
    }

    private void time(Field field, ColumnSink sink) {
        int year = number(field, 0, 4);
        int month = number(field, 5, 2);
        int day = number(field, 8, 2);
        if (month == 0 || day == 0 || day > Month.of(month).length(Year.isLeap(year))) {
            if (zeroDateIsNull && year + month + day == 0) {
                sink.writeNull();
            } else {
                sink.writeInvalidDate(
                        field.text(),
                        "Keep it as text with 'type: string' under 'columns'; or, to read 0000-00-00 as NULL, add zeroDateTimeBehavior=CONVERT_TO_NULL to the url.");
            }
            return;
        }
        long days = LocalDate.of(year, month, day).toEpochDay();
        if (type == Scalar.DATE) {
            sink.writeLong(days);
            return;
        }
        long seconds = field.length() == DATE_LENGTH
                ? 0
                : (number(field, 11, 2) * 60L + number(field, 14, 2)) * 60 + number(field, 17, 2);
        int fraction = 0;
        for (int index = FRACTION_START; index < FRACTION_START + SqlType.MICROSECOND_DIGITS; index++) {
            fraction = fraction * 10 + (index < field.length() ? number(field, index, 1) : 0);
        }
        sink.writeLong((days * 86_400 + seconds) * 1_000_000 + fraction);
    }

    private static int number(Field field, int offset, int digits) {
        int value = 0;
        for (int index = 0; index < digits; index++) {
            value = value * 10 + (field.bytes()[field.start() + offset + index] - '0');
        }
        return value;
    }
}
