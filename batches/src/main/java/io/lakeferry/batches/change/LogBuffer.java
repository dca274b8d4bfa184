package io.lakeferry.batches.change;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.type.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects a log's transactions by table, and cuts them off in rounds. While one round is applied, the next is collected. */
final class LogBuffer implements LogListener, AutoCloseable {
    /** A round ends with the transaction that brings it to this size. */
    private static final long ROUND_BYTES = Long.getLong("lakeferry.round-bytes", 1L << 30);

    /**
     * @param time of the last transaction
     * @param segments by the tables' indexes; they are the caller's to close
     */
    record Round(String at, Instant time, boolean reachedMark, Map<Integer, Segment> segments) {}

    private final Map<TableName, List<Integer>> indexes = new HashMap<>();
    private final Map<Integer, Segment> open = new HashMap<>();
    private final Set<Segment> inTransaction = new HashSet<>();

    private String at;
    private Instant time = Instant.now();
    private long bytes;
    /** A table whose load overlaps the log is right only once all up to the first mark is applied. */
    private boolean mustReachMark;

    private @Nullable String mark;
    private boolean stopsAtMark;
    private boolean wanted;
    private @Nullable Round round;
    private @Nullable Problem failure;
    private boolean closed;

    LogBuffer(List<FollowedTable> tables) {
        for (FollowedTable table : tables) {
            indexes.computeIfAbsent(table.name(), absent -> new ArrayList<>()).add(table.index());
            open.put(table.index(), new Segment(table.position()));
            mustReachMark |= table.position().overlaps();
        }
        this.at = tables.stream()
                .map(table -> table.position().at())
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    private synchronized void forEach(TableName table, Consumer<Segment> action) {
        for (int index : indexes.getOrDefault(table, List.of())) {
            Segment segment = open.get(index);
            if (segment != null && !hasStopped()) {
                long before = segment.spool().bytes();
                action.accept(segment);
                bytes += segment.spool().bytes() - before;
                inTransaction.add(segment);
            }
        }
    }

    @Override
    public void change(TableName table, Change change) {
        forEach(table, segment -> segment.add(change));
    }

    @Override
    public void hidden(TableName table, @Nullable String column, String reason) {
        forEach(table, segment -> segment.hide(column, reason));
    }

    @Override
    public void redefined(TableName table, String definition) {
        forEach(table, segment -> segment.redefine(definition));
    }

    @Override
    public synchronized void commit(String end, Instant commitTime, int transaction) {
        if (hasStopped()) {
            return;
        }
        inTransaction.forEach(segment -> segment.commit(end, commitTime, transaction));
        inTransaction.clear();
        if (end.compareTo(at) > 0) {
            at = end;
            time = commitTime;
        }
        cutIfDue();
        while (isFull() && !hasStopped()) {
            await();
        }
    }

    @Override
    public synchronized void failed(Problem problem) {
        failure = requireNonNullElse(failure, problem);
        notifyAll();
    }

    private boolean hasReachedMark() {
        return mark != null && at.compareTo(mark) >= 0;
    }

    private boolean hasStopped() {
        return closed || (stopsAtMark && hasReachedMark() && inTransaction.isEmpty());
    }

    private boolean isFull() {
        return bytes >= ROUND_BYTES && !mustReachMark;
    }

    private void cutIfDue() {
        if (wanted && inTransaction.isEmpty() && (hasReachedMark() || isFull())) {
            round = new Round(at, time, hasReachedMark(), new HashMap<>(open));
            open.replaceAll((index, segment) -> segment.next());
            bytes = 0;
            wanted = false;
            mustReachMark = false;
            notifyAll();
        }
    }

    /**
     * Waits until the log has been read to a mark, or the round is full.
     *
     * @param last whether nothing beyond the mark will be asked for
     */
    synchronized Round cut(String newMark, boolean last) {
        mark = newMark;
        stopsAtMark = last;
        wanted = true;
        round = null;
        cutIfDue();
        while (round == null) {
            if (failure != null) {
                throw failure.exception();
            }
            await();
        }
        return round;
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void await() {
        try {
            if (closed) {
                throw new CancellationException();
            }
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** Stops collecting for all other tables. */
    synchronized void keepOnly(Set<Integer> tables) {
        for (int index : List.copyOf(open.keySet())) {
            if (!tables.contains(index)) {
                Segment dropped = requireNonNull(open.remove(index));
                dropped.close();
                // The transaction is still under way, and no cut may fall into it.
                if (inTransaction.remove(dropped)) {
                    inTransaction.add(new Segment(dropped.start()));
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        keepOnly(Set.of());
        notifyAll();
    }
}
