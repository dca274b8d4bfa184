package io.lakeferry.connector.postgresql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

final class BigEndian {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BigEndian() {}

    static short int16(byte[] bytes, int position) {
        return (short) SHORTS.get(bytes, position);
    }

    static int int32(byte[] bytes, int position) {
        return (int) INTS.get(bytes, position);
    }

    static long int64(byte[] bytes, int position) {
        return (long) LONGS.get(bytes, position);
    }

    static void putInt16(byte[] bytes, int position, int value) {
        SHORTS.set(bytes, position, (short) value);
    }

    static void putInt32(byte[] bytes, int position, int value) {
        INTS.set(bytes, position, value);
    }

    static void putInt64(byte[] bytes, int position, long value) {
        LONGS.set(bytes, position, value);
    }
}
