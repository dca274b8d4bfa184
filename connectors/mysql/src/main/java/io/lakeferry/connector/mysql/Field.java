package io.lakeferry.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Calendar;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/**
 * A value as the server spelled it, still in the driver's buffer. The driver's own getters turn a zero date into NULL,
 * and make objects that would be thrown away at once.
 */
public record Field(
        @SuppressWarnings("ArrayRecordComponent") byte[] bytes, int start, int length) {
    String text() {
        return new String(bytes, start, length, UTF_8);
    }

    /** Found by the driver as a service, and used only where a field is asked for. Plain statements have text results. */
    public static final class Decoding implements Codec<Field> {
        @Override
        public String className() {
            return Field.class.getName();
        }

        @Override
        public boolean canDecode(ColumnDecoder column, Class<?> type) {
            return type == Field.class;
        }

        @Override
        public Field decodeText(
                ReadableByteBuf row, MutableInt length, ColumnDecoder column, Calendar calendar, Context context) {
            Field field = new Field(row.buf(), row.pos(), length.get());
            row.skip(length.get());
            return field;
        }

        @Override
        public Field decodeBinary(
                ReadableByteBuf row, MutableInt length, ColumnDecoder column, Calendar calendar, Context context) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean canEncode(Object value) {
            return false;
        }

        @Override
        public void encodeText(Writer writer, Context context, Object value, Calendar calendar, Long length) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void encodeBinary(Writer writer, Context context, Object value, Calendar calendar, Long length) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getApproximateTextProtocolLength(Object value, Long length) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getBinaryEncodeType() {
            throw new UnsupportedOperationException();
        }
    }
}
