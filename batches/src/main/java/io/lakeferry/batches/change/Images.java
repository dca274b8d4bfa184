package io.lakeferry.batches.change;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.TextEquality;
import io.lakeferry.core.value.ValueSink;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes and compares rows of the log, whose values are in the order of the copied columns. */
final class Images {
    private static final Hasher128 HASHER = Hashing.murmur3_128(new SecureRandom().nextInt());

    private final List<SourceColumn> columns;
    private final List<ChangeLog.Decoder> decoders;
    private final int[] key;
    private final int[] all;
    private final HashStream128 stream = HASHER.hashStream();
    private final ColumnSink[] exact;
    private final ColumnSink[] folded;

    Images(List<SourceColumn> columns, List<ChangeLog.Decoder> decoders, Load load) {
        this.columns = columns;
        this.decoders = decoders;
        this.key = load.key().stream().mapToInt(load.columns()::indexOf).toArray();
        this.all = IntStream.range(0, columns.size()).toArray();
        this.exact = columns.stream()
                .map(column -> hashing(column.type(), UnaryOperator.identity()))
                .toArray(ColumnSink[]::new);
        this.folded = IntStream.of(all)
                .mapToObj(index -> {
                    TextEquality equality = load.identity()
                            .equalities()
                            .get(load.columns().get(index).name());
                    return equality == null
                            ? exact[index]
                            : hashing(columns.get(index).type(), equality.folding());
                })
                .toArray(ColumnSink[]::new);
    }

    /** By value, as a column that has been widened spells the same one anew. */
    private ColumnSink hashing(ColumnType type, UnaryOperator<String> folding) {
        return new ValueSink(
                type,
                value -> stream.putString(
                        value == null
                                ? ""
                                : value instanceof String text
                                        ? "t" + folding.apply(text)
                                        : "v" + Json.toText(value))) {
            @Override
            public void writeLong(long value) {
                if (type instanceof ColumnType.Array) {
                    super.writeLong(value);
                } else {
                    stream.putLong(value);
                }
            }

            @Override
            public void writeUnscaled(BigInteger value) {
                if (value.bitLength() < Long.SIZE) {
                    writeLong(value.longValue());
                } else {
                    super.writeUnscaled(value);
                }
            }

            @Override
            public void writeExactTime(OffsetDateTime value) {
                stream.putString(value.toString());
            }

            @Override
            public void writeInvalidDate(String text, String remedy) {
                stream.putString(text);
            }
        };
    }

    List<SourceColumn> columns() {
        return columns;
    }

    /** The indexes of its columns; none if the table has no key. */
    int[] key() {
        return key;
    }

    /** Equal for the keys that the source holds equal. Without a key, for equal rows. */
    HashValue128 hashKey(byte[][] row) {
        return hash(row, key.length == 0 ? all : key, folded);
    }

    HashValue128 hashValues(byte[][] row) {
        return hash(row, all, exact);
    }

    @SuppressWarnings("ArrayEquals")
    private HashValue128 hash(byte[][] row, int[] indexes, ColumnSink[] sinks) {
        stream.reset();
        for (int index : indexes) {
            byte[] value = row[index];
            stream.putByte((byte) (value == null ? 0 : value == Change.UNCHANGED ? 1 : 2));
            if (value != null && value != Change.UNCHANGED) {
                try {
                    decode(index, value, sinks[index]);
                } catch (ValueException e) {
                    // It fails the table only if it is still there when the row is written.
                    stream.putByteArray(value);
                }
            }
        }
        return stream.get();
    }

    @SuppressWarnings("ArrayEquals")
    void write(byte[][] row, int index, ColumnSink sink, boolean required) {
        byte[] value = row[index];
        try {
            if (value != null && value != Change.UNCHANGED) {
                decode(index, value, sink);
            } else if (value == null && required) {
                throw new ValueException(
                        "NULL does not fit the destination's NOT NULL column", "Let that column hold NULL.");
            } else {
                sink.writeNull();
            }
        } catch (ValueException e) {
            throw e.in(columns, index, 1, other -> shown(other, row[other]));
        }
    }

    @SuppressWarnings("ArrayEquals")
    private void decode(int index, byte[] value, ColumnSink sink) {
        if (value == Change.UNREADABLE) {
            throw new ValueException(
                    "the value cannot be taken from the log exactly",
                    "Leave the column out, or reload the table with 'lakeferry reset'.");
        }
        decoders.get(index).decode(value, sink);
    }

    private @Nullable Object shown(int index, byte @Nullable [] value) {
        AtomicReference<@Nullable Object> shown = new AtomicReference<>(value == null ? null : "?");
        try {
            if (value != null && value.length > 0) {
                decode(index, value, new ValueSink(columns.get(index).type(), shown::set));
            }
        } catch (ValueException ignored) {
            // The other values still help to find the row.
        }
        return shown.get();
    }
}
