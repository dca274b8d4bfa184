package io.lakeferry.batches.change;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.lakeferry.batches.spill.HashIndex;
import io.lakeferry.batches.spill.Longs;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.SourceColumn;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/**
 * A spool's changes as steps that put or remove one key, each linked to the next step of that key. A change of the key
 * is two steps.
 */
@SuppressWarnings("EnumOrdinal") // Entries last no longer than the process.
final class Steps implements AutoCloseable {
    static final long NONE = -1;

    enum Field {
        /** Where its change is in the spool. */
        PLACE,
        /** Where the end of its transaction is. */
        COMMIT,
        /** Its place in the transaction. */
        ORDINAL,
        TIME,
        NEXT,
        /** How many truncations came before. */
        EPOCH,
        /** Of the bits below. */
        FLAGS,
        HASH_HIGH,
        HASH_LOW,
        /** When the version that it puts ends, if it does. */
        END,
        /** Where the change is whose old key leads to the values that the spool lacks. */
        ORIGIN
    }

    static final int REMOVES = 1;
    static final int TRUNCATES = 1 << 1;
    static final int FIRST = 1 << 2;
    /** The key had a row just before. */
    static final int UPDATES = 1 << 3;

    static final int WRITTEN = 1 << 4;
    static final int MEETS_TABLE = 1 << 5;
    /** It puts a row that is gone by the end of the spool. */
    static final int GONE = 1 << 6;

    private static final int FIELDS = Field.values().length;

    private final Images images;
    private final int[] partial;
    private final boolean hashesValues;
    private final int width;
    private final Longs entries;
    private final ChangeSpool.Reader earlier;
    private final List<Long> truncations = new ArrayList<>();
    private long count;

    /** @param partial the indexes of the columns whose values an update may leave out */
    Steps(ChangeSpool spool, Images images, int[] partial, boolean hashesValues) {
        this.images = images;
        this.partial = partial.clone();
        this.hashesValues = hashesValues;
        this.width = FIELDS + partial.length;
        this.entries = new Longs(spool.steps() * width);
        this.earlier = spool
        .new Reader(images.columns().stream().map(SourceColumn::name).toList(), 1 << 10);
    }

    /** Leaves room before each change for the removal of an old key. */
    static int ordinal(long changeInTransaction) {
        return (int) (2 * changeInTransaction);
    }

    void link(ChangeSpool.Reader changes, HashIndex latest, Cancellation cancellation) {
        long transactionStart = 0;
        long inTransaction = 0;
        while (changes.hasMore()) {
            cancellation.throwIfCancelled();
            long place = changes.position();
            Change change = changes.next();
            if (change != null) {
                add(change, place, ordinal(++inTransaction), latest);
                continue;
            }
            long commit = changes.position();
            long time = changes.commit().microseconds();
            for (; transactionStart < count; transactionStart++) {
                set(transactionStart, Field.COMMIT, commit);
                set(transactionStart, Field.TIME, time);
            }
            inTransaction = 0;
        }
    }

    @SuppressWarnings("ArrayEquals")
    private void add(Change change, long place, int ordinal, HashIndex latest) {
        byte[][] before = change.before();
        byte[][] after = change.after();
        if (after == null) {
            long step = append(place, ordinal, before == null ? TRUNCATES : REMOVES);
            if (before == null) {
                truncations.add(step);
            } else {
                chain(step, images.hashKey(before), latest);
            }
            return;
        }
        HashValue128 key = images.hashKey(after);
        HashValue128 oldKey = before == null ? key : images.hashKey(before);
        boolean moves = !oldKey.equals(key);
        long previous = moves ? chain(append(place, ordinal - 1, REMOVES), oldKey, latest) : NONE;
        long step = append(place, ordinal, change.kind() == Change.Kind.UPDATE && !moves ? UPDATES : 0);
        long sameKey = chain(step, key, latest);
        previous = moves ? previous : sameKey;
        boolean inherits = previous != NONE && !is(previous, REMOVES);
        set(step, Field.ORIGIN, inherits ? get(previous, Field.ORIGIN) : place);
        for (int index = 0; index < partial.length; index++) {
            entries.set(
                    step * width + FIELDS + index,
                    after[partial[index]] != Change.UNCHANGED
                            ? place
                            : inherits ? entries.get(previous * width + FIELDS + index) : NONE);
        }
        if (hashesValues) {
            HashValue128 hash = images.hashValues(completed(step, after));
            set(step, Field.HASH_HIGH, hash.getMostSignificantBits());
            set(step, Field.HASH_LOW, hash.getLeastSignificantBits());
        }
    }

    private long append(long place, int ordinal, int flags) {
        set(count, Field.PLACE, place);
        set(count, Field.ORDINAL, ordinal);
        set(count, Field.NEXT, NONE);
        set(count, Field.EPOCH, truncations.size());
        set(count, Field.FLAGS, flags);
        set(count, Field.END, NONE);
        return count++;
    }

    /** Returns the key's step before. */
    private long chain(long step, HashValue128 key, HashIndex latest) {
        long previous = latest.put(key.getMostSignificantBits(), key.getLeastSignificantBits(), step);
        if (previous == HashIndex.ABSENT) {
            flag(step, FIRST);
            return NONE;
        }
        set(previous, Field.NEXT, step);
        return previous;
    }

    /** Fills in the values that the step's change left out, as far as an earlier one in the spool has them. */
    @SuppressWarnings("ArrayEquals")
    byte[][] completed(long step, byte[][] row) {
        for (int index = 0; index < partial.length; index++) {
            long place = entries.get(step * width + FIELDS + index);
            if (row[partial[index]] == Change.UNCHANGED && place != NONE) {
                row[partial[index]] = requireNonNull(changeAt(place).after())[partial[index]];
            }
        }
        return row;
    }

    /** A row with the key that the step's row had before the spool's first change to it. */
    byte[][] origin(long step) {
        Change first = changeAt(get(step, Field.ORIGIN));
        return first.before() == null ? requireNonNull(first.after()) : first.before();
    }

    private Change changeAt(long place) {
        return requireNonNull(earlier.at(place).next());
    }

    long count() {
        return count;
    }

    /** The steps that are truncations. */
    List<Long> truncations() {
        return truncations;
    }

    long get(long step, Field field) {
        return entries.get(step * width + field.ordinal());
    }

    void set(long step, Field field, long value) {
        entries.set(step * width + field.ordinal(), value);
    }

    boolean is(long step, int flag) {
        return (get(step, Field.FLAGS) & flag) != 0;
    }

    void flag(long step, int flags) {
        set(step, Field.FLAGS, get(step, Field.FLAGS) | flags);
    }

    @Override
    public void close() {
        entries.close();
    }
}
