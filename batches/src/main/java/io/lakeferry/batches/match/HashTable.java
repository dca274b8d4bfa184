package io.lakeferry.batches.match;

/** For each different hash among some {@link Entries}: how many have it, and one number of the caller's. */
final class HashTable {
    private static final int COUNT = 2;
    private static final int NOTE = 3;
    private static final int WIDTH = 4;
    private static final int MAX_FIRST_SIZE = 1 << 18;

    private long[] slots;
    private int size;
    private boolean repeats;

    HashTable(long expectedEntries) {
        this.slots =
                new long[Integer.highestOneBit((int) Math.min(MAX_FIRST_SIZE - 1, expectedEntries + 1)) * 4 * WIDTH];
    }

    /** The slot of the entry's hash or, with a count of zero, the free one where it belongs. */
    int find(long[] entries, int offset) {
        long high = entries[offset + Entries.HIGH];
        long low = entries[offset + Entries.LOW];
        int mask = slots.length - WIDTH;
        int slot = (int) high * WIDTH & mask;
        while (slots[slot + COUNT] != 0 && (slots[slot + Entries.HIGH] != high || slots[slot + Entries.LOW] != low)) {
            slot = (slot + WIDTH) & mask;
        }
        return slot;
    }

    /** Counts the entry, and returns its slot. */
    int add(long[] entries, int offset) {
        if (size * 2L * WIDTH >= slots.length) {
            grow();
        }
        int slot = find(entries, offset);
        if (slots[slot + COUNT]++ == 0) {
            slots[slot + Entries.HIGH] = entries[offset + Entries.HIGH];
            slots[slot + Entries.LOW] = entries[offset + Entries.LOW];
            size++;
        } else {
            repeats = true;
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (int slot = 0; slot < old.length; slot += WIDTH) {
            if (old[slot + COUNT] != 0) {
                System.arraycopy(old, slot, slots, find(old, slot), WIDTH);
            }
        }
    }

    boolean hasRepeats() {
        return repeats;
    }

    long count(int slot) {
        return slots[slot + COUNT];
    }

    long note(int slot) {
        return slots[slot + NOTE];
    }

    void setNote(int slot, long note) {
        slots[slot + NOTE] = note;
    }
}
