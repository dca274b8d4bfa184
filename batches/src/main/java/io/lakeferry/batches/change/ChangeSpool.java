package io.lakeferry.batches.change;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lakeferry.batches.spill.Tape;
import io.lakeferry.core.source.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table's changes in whole transactions, as the log gave them, until they are read into a batch. */
final class ChangeSpool implements AutoCloseable {
    private static final List<Change.Kind> KINDS = List.of(Change.Kind.values());
    private static final int COMMIT = KINDS.size();
    private static final int NULL = 0;
    private static final int UNCHANGED = 1;
    private static final int UNREADABLE = 2;
    private static final int EMPTY = 3;

    record Commit(String at, long microseconds) {}

    private final Tape tape = new Tape();
    private final List<List<String>> layouts = new ArrayList<>();
    private final Set<String> partial = new HashSet<>();
    private long committedBytes;
    private long changes;
    private long pendingChanges;
    private long steps;

    void add(Change change) {
        int layout = layouts.lastIndexOf(change.columns());
        if (layout < 0) {
            layout = layouts.size();
            layouts.add(change.columns());
        }
        tape.writeNumber(KINDS.indexOf(change.kind()));
        tape.writeNumber(layout);
        write(change.before(), change.columns());
        write(change.after(), change.columns());
        pendingChanges++;
        steps += change.before() != null && change.after() != null ? 2 : 1;
    }

    @SuppressWarnings("ArrayEquals") // The stand-ins are known by their identity.
    private void write(byte @Nullable [][] values, List<String> columns) {
        tape.writeNumber(values == null ? 0 : 1);
        for (int index = 0; values != null && index < values.length; index++) {
            byte[] value = values[index];
            tape.writeNumber(
                    value == null
                            ? NULL
                            : value == Change.UNCHANGED
                                    ? UNCHANGED
                                    : value == Change.UNREADABLE ? UNREADABLE : (long) EMPTY + value.length);
            if (value == Change.UNCHANGED) {
                partial.add(columns.get(index));
            } else if (value != null) {
                tape.write(value);
            }
        }
    }

    void commit(Commit commit) {
        tape.writeNumber(COMMIT);
        tape.writeNumber(commit.microseconds());
        tape.writeNumber(commit.at().length());
        tape.write(commit.at().getBytes(US_ASCII));
        committedBytes = tape.size();
        changes += pendingChanges;
        pendingChanges = 0;
    }

    void rollBack() {
        tape.cutTo(committedBytes);
        pendingChanges = 0;
    }

    long changes() {
        return changes;
    }

    long pendingChanges() {
        return pendingChanges;
    }

    /** No fewer than the rows that the changes put and remove. */
    long steps() {
        return steps;
    }

    long bytes() {
        return tape.size();
    }

    boolean isPartial(String column) {
        return partial.contains(column);
    }

    @Override
    public void close() {
        tape.close();
    }

    /** Gives the values of each change in the order of some columns. One that the table did not have yet is NULL. */
    final class Reader {
        private final Tape.Reader input;
        private final int width;
        private final List<int[]> places;

        Reader(List<String> columns, int ahead) {
            this.input = tape.new Reader(ahead);
            this.width = columns.size();
            this.places = layouts.stream()
                    .map(layout -> layout.stream().mapToInt(columns::indexOf).toArray())
                    .toList();
        }

        boolean hasMore() {
            return input.hasMore();
        }

        long position() {
            return input.position();
        }

        Reader at(long position) {
            input.seek(position);
            return this;
        }

        /** Null at the end of a transaction, where {@link #commit} must be read next. */
        @Nullable
        Change next() {
            int kind = (int) input.readNumber();
            if (kind == COMMIT) {
                return null;
            }
            int[] layout = places.get((int) input.readNumber());
            return new Change(KINDS.get(kind), List.of(), values(layout), values(layout));
        }

        Commit commit() {
            long microseconds = input.readNumber();
            return new Commit(new String(input.read((int) input.readNumber()), US_ASCII), microseconds);
        }

        private byte @Nullable [][] values(int[] layout) {
            if (input.readNumber() == 0) {
                return null;
            }
            byte[][] values = new byte[width][];
            for (int place : layout) {
                int code = (int) input.readNumber();
                if (place < 0) {
                    input.seek(input.position() + Math.max(0, code - EMPTY));
                } else if (code != NULL) {
                    values[place] = code == UNCHANGED
                            ? Change.UNCHANGED
                            : code == UNREADABLE ? Change.UNREADABLE : input.read(code - EMPTY);
                }
            }
            return values;
        }
    }
}
