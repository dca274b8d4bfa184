package io.lakeferry.batches;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;

/** The dictionary of one column chunk. Once a page does not pay, it and all later pages of the chunk go without. */
final class ValueDictionary {
    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private static final int MAX_ENTRIES = 1 << 13;
    private static final int MAX_BYTES = 1 << 20;
    private static final int SLOTS_PER_ENTRY = 4;

    private long[] keys = new long[64];
    private int[] entryOffsets = new int[keys.length + 1];
    /** Open addressing: an entry's index plus one, or zero. */
    private short[] slots = new short[keys.length * SLOTS_PER_ENTRY];

    private byte[] entries = new byte[0];
    private int size;
    private int usedEntries;
    private long valuesSeen;
    private boolean abandoned;

    /** Writes the values as indexes into the dictionary, or writes nothing and returns false. */
    boolean tryEncode(Values values, PageCompressor page) {
        if (abandoned) {
            return false;
        }
        int count = values.count();
        valuesSeen += count;
        int[] indexes = new int[count + HybridEncoding.GROUP];
        if (!findAll(values, indexes)) {
            abandoned = true;
            return false;
        }
        usedEntries = size;
        int bitWidth = Math.max(1, BytesUtils.getWidthFromMaxInt(size - 1));
        byte[] encoded = HybridEncoding.encode(indexes, count, bitWidth);
        page.write(new byte[] {(byte) bitWidth}, 1);
        page.write(encoded, encoded.length);
        return true;
    }

    private boolean findAll(Values values, int[] indexes) {
        int count = values.count();
        long[] wanted = values.keys();
        for (int i = 0; i < count; i++) {
            long key = wanted[i];
            int entry = slots[slotOf(key)] - 1;
            if (entry < 0) {
                if (size == MAX_ENTRIES || size > valuesSeen / 2 || entryOffsets[size] > MAX_BYTES) {
                    return false;
                }
                entry = add(key, values.plain(i));
            }
            indexes[i] = entry;
        }
        return values.areEntries(indexes, entries, entryOffsets);
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int slotOf(long key) {
        int mask = slots.length - 1;
        int slot = (int) (((key ^ (key >>> 32)) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int add(long key, byte[] plain) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2);
            entryOffsets = Arrays.copyOf(entryOffsets, keys.length + 1);
            slots = new short[keys.length * SLOTS_PER_ENTRY];
            for (int entry = 0; entry < size; entry++) {
                slots[slotOf(keys[entry])] = (short) (entry + 1);
            }
        }
        int offset = entryOffsets[size];
        if (offset + plain.length > entries.length) {
            entries = Arrays.copyOf(entries, Math.max(offset + plain.length, entries.length * 2));
        }
        System.arraycopy(plain, 0, entries, offset, plain.length);
        slots[slotOf(key)] = (short) (size + 1);
        keys[size] = key;
        entryOffsets[size + 1] = offset + plain.length;
        return size++;
    }

    /** Leaves out the entries that only an abandoned page added. */
    int usedEntries() {
        return usedEntries;
    }

    void writeEntries(PageCompressor page) {
        page.write(entries, entryOffsets[usedEntries]);
    }

    long heldBytes() {
        return entries.length + (long) keys.length * (Long.BYTES + Integer.BYTES + SLOTS_PER_ENTRY * Short.BYTES);
    }
}
