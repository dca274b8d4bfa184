package io.lakeferry.connector.mysql;

import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.connector.jdbc.SpelledValues;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Parses the values of one column from the server's text. */
final class FieldReader extends SpelledValues implements RowAccess.Reader {
    private final boolean zeroDateIsNull;

    FieldReader(ColumnType type, boolean zeroDateIsNull) {
        super(type);
        this.zeroDateIsNull = zeroDateIsNull;
    }

    @Override
    public void copy(ResultSet row, int position, ColumnSink sink) throws SQLException {
        Field field = row.getObject(position, Field.class);
        if (field == null) {
            sink.writeNull();
        } else {
            write(field.bytes(), field.start(), field.length(), sink);
        }
    }

    @Override
    protected void writeFlag(long value, ColumnSink sink) {
        if (value != 0 && value != 1) {
            throw new ValueException(
                    "a number other than 0 or 1 does not fit the type boolean",
                    "Add tinyInt1isBit=false to the url, to read tinyint(1) as a number.");
        }
        sink.writeLong(value);
    }

    @Override
    protected void writeInvalidDate(String text, boolean zero, ColumnSink sink) {
        if (zeroDateIsNull && zero) {
            sink.writeNull();
        } else {
            sink.writeInvalidDate(
                    text,
                    "Keep it as text with 'type: string' under 'columns'; or, to read 0000-00-00 as NULL, add zeroDateTimeBehavior=CONVERT_TO_NULL to the url.");
        }
    }
}
