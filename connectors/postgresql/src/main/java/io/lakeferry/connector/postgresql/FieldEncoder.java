package io.lakeferry.connector.postgresql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lakeferry.connector.jdbc.write.Cells;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.postgresql.core.Oid;
import org.postgresql.util.ByteConverter;

/** Encodes one column in PostgreSQL's binary format, for the type that it is staged in. */
final class FieldEncoder extends Cells {
    private static final int MAX_GROUPS = 6;
    private static final int GROUP = 10_000;

    private final int oid;
    private final int scale;
    private final short[] groups = new short[MAX_GROUPS];
    private int arrayStart;
    private int elementsLeft;

    FieldEncoder(Column column) {
        ColumnType type = column.type().valueType();
        this.scale = type instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        this.oid = !(type instanceof Scalar scalar)
                ? Oid.NUMERIC
                : switch (scalar) {
                    case BOOLEAN -> Oid.BOOL;
                    case BYTE, SHORT -> Oid.INT2;
                    case INTEGER -> Oid.INT4;
                    case LONG -> Oid.INT8;
                    case FLOAT -> Oid.FLOAT4;
                    case DOUBLE -> Oid.FLOAT8;
                    case STRING ->
                        column.sqlType().kind() == SqlType.Kind.UUID
                                ? Oid.UUID
                                : column.shownType().equals("jsonb") ? Oid.JSONB : Oid.TEXT;
                    case BINARY -> Oid.BYTEA;
                    case DATE -> Oid.DATE;
                    case TIMESTAMP -> Oid.TIMESTAMPTZ;
                    case TIMESTAMP_NTZ -> Oid.TIMESTAMP;
                };
    }

    /** Writes the length of a field, and returns where its content goes. */
    private int begin(int size) {
        reserve(Integer.BYTES + Math.max(0, size));
        BigEndian.putInt32(bytes, length, size);
        length += Integer.BYTES + Math.max(0, size);
        return length - size;
    }

    private void end() {
        if (elementsLeft == 0) {
            endCell();
        } else if (--elementsLeft == 0) {
            BigEndian.putInt32(bytes, arrayStart - Integer.BYTES, length - arrayStart);
            endCell();
        }
    }

    @Override
    public void writeNull() {
        begin(-1);
        end();
    }

    @Override
    public void writeLong(long value) {
        switch (oid) {
            case Oid.INT8 -> int64(value);
            case Oid.INT4 -> int32((int) value);
            case Oid.DATE -> int32((int) (value - FieldDecoder.EPOCH_DAYS));
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> int64(value - FieldDecoder.EPOCH_MICROSECONDS);
            case Oid.NUMERIC -> numeric(value);
            case Oid.INT2 -> {
                int position = begin(Short.BYTES);
                BigEndian.putInt16(bytes, position, (int) value);
            }
            default -> {
                int position = begin(1);
                bytes[position] = (byte) value;
            }
        }
        end();
    }

    private void int32(int value) {
        int position = begin(Integer.BYTES);
        BigEndian.putInt32(bytes, position, value);
    }

    private void int64(long value) {
        int position = begin(Long.BYTES);
        BigEndian.putInt64(bytes, position, value);
    }

    /** Groups of four digits, counted from the point. The server strips those that are zero at either end. */
    private void numeric(long unscaled) {
        int odd = scale % FieldDecoder.DIGITS_PER_GROUP;
        // Negative, as the lowest long has no positive counterpart.
        long rest = unscaled > 0 ? -unscaled : unscaled;
        int count = 0;
        if (odd > 0) {
            long power = FieldDecoder.POWERS_OF_TEN[odd];
            groups[count++] = (short) (-(rest % power) * (GROUP / power));
            rest /= power;
        }
        for (; rest != 0; rest /= GROUP) {
            groups[count++] = (short) -(rest % GROUP);
        }
        int position = begin(FieldDecoder.NUMERIC_HEADER_BYTES + count * Short.BYTES);
        BigEndian.putInt16(bytes, position, count);
        BigEndian.putInt16(
                bytes,
                position + 2,
                count - 1 - (scale + FieldDecoder.DIGITS_PER_GROUP - 1) / FieldDecoder.DIGITS_PER_GROUP);
        BigEndian.putInt16(bytes, position + 4, unscaled < 0 ? FieldDecoder.NUMERIC_NEGATIVE : 0);
        BigEndian.putInt16(bytes, position + 6, scale);
        for (int group = 0; group < count; group++) {
            BigEndian.putInt16(bytes, length - (group + 1) * Short.BYTES, groups[group]);
        }
    }

    @Override
    public void writeFloat(float value) {
        int32(Float.floatToRawIntBits(value));
        end();
    }

    @Override
    public void writeDouble(double value) {
        int64(Double.doubleToRawLongBits(value));
        end();
    }

    @Override
    public void writeUnscaled(BigInteger value) {
        if (value.bitLength() < Long.SIZE) {
            writeLong(value.longValue());
        } else {
            byte[] encoded = ByteConverter.numeric(new BigDecimal(value, scale));
            writeBytes(encoded, 0, encoded.length);
        }
    }

    @Override
    public void writeBytes(byte[] source, int offset, int size) {
        if (oid == Oid.UUID) {
            UUID value = UUID.fromString(new String(source, offset, size, US_ASCII));
            int position = begin(2 * Long.BYTES);
            BigEndian.putInt64(bytes, position, value.getMostSignificantBits());
            BigEndian.putInt64(bytes, position + Long.BYTES, value.getLeastSignificantBits());
        } else {
            int position = begin(oid == Oid.JSONB ? size + 1 : size);
            if (oid == Oid.JSONB) {
                // The version of its format.
                bytes[position++] = 1;
            }
            System.arraycopy(source, offset, bytes, position, size);
        }
        end();
    }

    @Override
    public void beginArray(int size) {
        // The number of dimensions, flags and the elements' type; then the one dimension's size and first index.
        int[] header = size == 0 ? new int[] {0, 0, oid} : new int[] {1, 0, oid, size, 1};
        arrayStart = begin(header.length * Integer.BYTES);
        for (int index = 0; index < header.length; index++) {
            BigEndian.putInt32(bytes, arrayStart + index * Integer.BYTES, header[index]);
        }
        elementsLeft = size + 1;
        end();
    }
}
