package io.lakeferry.batches.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/** Reads Parquet's run-length and bit-packing hybrid. */
final class HybridDecoding {
    private static final int GROUP = 8;

    private HybridDecoding() {}

    /** Whether the input is one run of that value, as the levels of a page without nulls are. */
    static boolean isAll(ByteBuffer input, int count, int value) {
        ByteBuffer copy = input.duplicate();
        int header = header(copy);
        return (header & 1) == 0 && header >>> 1 >= count && copy.get() == value;
    }

    /** The result may be longer than {@code count}. */
    static int[] decode(ByteBuffer input, int count, int bitWidth) {
        int[] values = new int[count + GROUP];
        BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bitWidth);
        for (int done = 0; done < count && bitWidth > 0; ) {
            int header = header(input);
            if ((header & 1) == 0) {
                int value = 0;
                for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
                    value |= Byte.toUnsignedInt(input.get()) << shift;
                }
                int end = done + Math.min(count - done, header >>> 1);
                Arrays.fill(values, done, end, value);
                done = end;
            } else {
                // Some writers leave out the padding of the last group.
                int groups = Math.min(header >>> 1, (count - done + GROUP - 1) / GROUP);
                ByteBuffer packed = groups * bitWidth <= input.remaining()
                        ? input
                        : ByteBuffer.allocate(groups * bitWidth).put(input).rewind();
                int position = packed.position();
                for (int group = 0; group < groups; group++, done += GROUP, position += bitWidth) {
                    packer.unpack8Values(packed, position, values, done);
                }
                packed.position(position);
            }
        }
        return values;
    }

    private static int header(ByteBuffer input) {
        int header = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = input.get();
            header |= (next & 0x7F) << shift;
            if (next >= 0) {
                return header;
            }
        }
    }
}
