package io.lakeferry.batches.spill;

/** A number for each of a known count of hashes of 128 bits. */
public final class HashIndex implements AutoCloseable {
    public static final long ABSENT = Long.MIN_VALUE;

    private static final int HIGH = 0;
    private static final int LOW = 1;
    /** Stored so that an empty slot reads as {@link #ABSENT}. */
    private static final int VALUE = 2;

    private static final int WIDTH = 3;

    private final long slotCount;
    private final Longs slots;

    public HashIndex(long maxEntries) {
        this.slotCount = maxEntries + maxEntries / 2 + 1;
        this.slots = new Longs(slotCount * WIDTH);
    }

    private long find(long high, long low) {
        long slot = (high >>> 1) % slotCount * WIDTH;
        while (slots.get(slot + VALUE) != 0 && (slots.get(slot + HIGH) != high || slots.get(slot + LOW) != low)) {
            slot = slot + WIDTH == slotCount * WIDTH ? 0 : slot + WIDTH;
        }
        return slot;
    }

    public long get(long high, long low) {
        return slots.get(find(high, low) + VALUE) ^ ABSENT;
    }

    /** Returns the number that the hash had before. */
    public long put(long high, long low, long value) {
        long slot = find(high, low);
        long before = slots.get(slot + VALUE) ^ ABSENT;
        slots.set(slot + HIGH, high);
        slots.set(slot + LOW, low);
        slots.set(slot + VALUE, value ^ ABSENT);
        return before;
    }

    @Override
    public void close() {
        slots.close();
    }
}
