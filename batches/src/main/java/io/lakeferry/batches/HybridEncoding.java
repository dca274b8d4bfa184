package io.lakeferry.batches;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Parquet's run-length and bit-packing hybrid, as one run for a whole page. Shorter repeats are left to the
 * compressor, which finds them sooner than a search for runs would.
 */
final class HybridEncoding {
    static final int GROUP = 8;
    private static final int MAX_HEADER_BYTES = 5;

    private HybridEncoding() {}

    /** {@code values} must have room up to a multiple of eight. */
    static byte[] encode(int[] values, int count, int bitWidth) {
        if (Arrays.equals(values, 0, count - 1, values, 1, count)) {
            int valueBytes = BytesUtils.paddedByteCountFromBits(bitWidth);
            byte[] run = withHeader(count << 1, valueBytes);
            System.arraycopy(BytesUtils.intToBytes(values[0]), 0, run, run.length - valueBytes, valueBytes);
            return run;
        }
        int groups = (count + GROUP - 1) / GROUP;
        Arrays.fill(values, count, groups * GROUP, 0);
        byte[] packed = withHeader((groups << 1) | 1, groups * bitWidth);
        BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bitWidth);
        int offset = packed.length - groups * bitWidth;
        for (int group = 0; group < groups; group++) {
            packer.pack8Values(values, group * GROUP, packed, offset + group * bitWidth);
        }
        return packed;
    }

    private static byte[] withHeader(int header, int contentBytes) {
        ByteBuffer buffer = ByteBuffer.allocate(MAX_HEADER_BYTES);
        int rest = header;
        for (; rest >= 0x80; rest >>>= 7) {
            buffer.put((byte) (rest | 0x80));
        }
        buffer.put((byte) rest);
        return Arrays.copyOf(buffer.array(), buffer.position() + contentBytes);
    }
}
