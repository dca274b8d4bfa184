package io.lakeferry.connector.jdbc;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.RowSink;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums up the rows of a read, in any order, so that two reads can be compared. */
final class RowDigest implements RowSink {
    private static final Hasher64 HASH = Hashing.komihash5_0();
    private static final long NULL = HASH.hashCharsToLong("NULL");

    private final @Nullable RowSink next;
    private final List<ColumnDigest> columns;
    private long rows;

    /** @param next gets the rows too */
    RowDigest(int width, @Nullable RowSink next) {
        this.next = next;
        this.columns = IntStream.range(0, width)
                .mapToObj(index -> new ColumnDigest(next == null ? null : next.column(index)))
                .toList();
    }

    @Override
    public ColumnSink column(int index) {
        return columns.get(index);
    }

    @Override
    public void endRow() {
        rows++;
        if (next != null) {
            next.endRow();
        }
    }

    /** A column with one value in all rows tells none from another, and may well be the time of the read. */
    boolean hasSameRowsAs(RowDigest other) {
        return rows == other.rows
                && IntStream.range(0, columns.size()).allMatch(index -> {
                    ColumnDigest ours = columns.get(index);
                    ColumnDigest theirs = other.columns.get(index);
                    return ours.sum == theirs.sum || (ours.isUniform() && theirs.isUniform());
                });
    }

    private static final class ColumnDigest implements ColumnSink {
        private final @Nullable ColumnSink next;
        private long sum;
        private long lowest = Long.MAX_VALUE;
        private long highest = Long.MIN_VALUE;

        ColumnDigest(@Nullable ColumnSink next) {
            this.next = next;
        }

        boolean isUniform() {
            return lowest == highest;
        }

        private static long hash(long value) {
            return HASH.hashLongLongToLong(value, 0);
        }

        private void add(long hash, Consumer<ColumnSink> write) {
            sum += hash;
            lowest = Math.min(lowest, hash);
            highest = Math.max(highest, hash);
            if (next != null) {
                write.accept(next);
            }
        }

        @Override
        public void writeNull() {
            add(NULL, ColumnSink::writeNull);
        }

        @Override
        public void writeLong(long value) {
            add(hash(value), sink -> sink.writeLong(value));
        }

        @Override
        public void writeFloat(float value) {
            add(hash(Float.floatToIntBits(value)), sink -> sink.writeFloat(value));
        }

        @Override
        public void writeDouble(double value) {
            add(hash(Double.doubleToLongBits(value)), sink -> sink.writeDouble(value));
        }

        @Override
        public void writeUnscaled(BigInteger value) {
            add(HASH.hashBytesToLong(value.toByteArray()), sink -> sink.writeUnscaled(value));
        }

        @Override
        public void writeBytes(byte[] bytes, int offset, int length) {
            add(HASH.hashBytesToLong(bytes, offset, length), sink -> sink.writeBytes(bytes, offset, length));
        }

        @Override
        public void writeExactTime(OffsetDateTime value) {
            add(HASH.hashCharsToLong(value.toString()), sink -> sink.writeExactTime(value));
        }

        @Override
        public void beginArray(int size) {
            add(hash(size), sink -> sink.beginArray(size));
        }
    }
}
