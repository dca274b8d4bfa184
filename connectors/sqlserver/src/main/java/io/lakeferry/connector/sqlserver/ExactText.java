package io.lakeferry.connector.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.connector.jdbc.JdbcTypes;
import io.lakeferry.connector.jdbc.SpelledValues;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * Takes text from the driver, which would put U+FFFD, without a word, for half a surrogate pair and for a byte that a
 * code page lacks.
 */
final class ExactText {
    static final String REPLACEMENT = "\uFFFD";
    private static final int SEVEN_BITS = 0x7F;

    private ExactText() {}

    /** Whether the driver's text for a value is what the server sent. */
    static boolean isExact(ResultSet row, int position, String text) throws SQLException {
        // The server lets nothing invalid into a document.
        if (!text.contains(REPLACEMENT)
                || row.getMetaData().getColumnTypeName(position).matches("xml|json")) {
            return true;
        }
        byte[] sent = row.getBytes(position);
        return Arrays.equals(sent, text.getBytes(StandardCharsets.UTF_16LE))
                || Arrays.equals(sent, text.getBytes(UTF_8));
    }

    /** For text in a code page or in UTF-8. The driver's own decoding is slow, and ASCII needs none. */
    static void copyBytes(ResultSet row, int position, ColumnSink sink) throws SQLException {
        byte[] bytes = row.getBytes(position);
        if (bytes == null) {
            sink.writeNull();
            return;
        }
        if (SpelledValues.isAscii(bytes, 0, bytes.length)) {
            sink.writeBytes(bytes, 0, bytes.length);
            return;
        }
        String text = row.getString(position);
        if (!isExact(row, position, text)) {
            throw new ValueException(
                    "the text has a byte that its code page lacks",
                    "Correct the row, or copy a query that casts the column to nvarchar.");
        }
        JdbcTypes.writeText(text, sink);
    }

    /** For text in UTF-16. */
    static void copyUnits(ResultSet row, int position, ColumnSink sink) throws SQLException {
        byte[] units = row.getBytes(position);
        if (units == null) {
            sink.writeNull();
            return;
        }
        int seen = 0;
        for (int index = 0; index + 1 < units.length; index += 2) {
            seen |= units[index] | (units[index + 1] << Byte.SIZE);
        }
        if ((seen & ~SEVEN_BITS) != 0) {
            JdbcTypes.writeText(
                    ByteBuffer.wrap(units)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asCharBuffer()
                            .toString(),
                    sink);
            return;
        }
        int length = units.length / 2;
        for (int index = 1; index < length; index++) {
            units[index] = units[2 * index];
        }
        sink.writeBytes(units, 0, length);
    }
}
