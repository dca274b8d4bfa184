package io.lakeferry.batches.change;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.Drift;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.LogCut;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A job's one reading of its source's log. After each cut, it plans and reads each table's changes as a source would its rows. */
public final class LogReader implements AutoCloseable {
    /** How often a continuous reading is cut, at most. */
    private static final Duration PACE = Duration.ofSeconds(2);

    private record Mark(String at, Instant time) {}

    private final Source source;
    private final ChangeLog log;
    private final boolean continuous;
    private final LogBuffer buffer;
    private final ChangeLog.Reading reading;

    private @Nullable Mark mark;
    private boolean patient = true;
    private volatile LogBuffer.@Nullable Round round;

    public LogReader(
            Source source,
            LogSettings settings,
            List<FollowedTable> tables,
            boolean continuous,
            Cancellation cancellation) {
        this.source = source;
        this.log = source.log(settings);
        this.continuous = continuous;
        this.buffer = new LogBuffer(tables);
        Map<TableName, LogPosition> earliest = tables.stream()
                .collect(toMap(
                        FollowedTable::name,
                        FollowedTable::position,
                        (one, other) -> one.isBefore(other.at()) ? one : other));
        this.reading = log.open(earliest, buffer, cancellation);
    }

    /**
     * Ends the round before, and collects the next.
     *
     * @param tables those that still follow
     * @param committed the position that every table of the job has reached, if that is known
     */
    public synchronized LogCut cut(Set<Integer> tables, @Nullable String committed, Cancellation cancellation) {
        boolean caughtUp = round != null && round.reachedMark();
        closeRound();
        buffer.keepOnly(tables);
        if (committed != null) {
            reading.acknowledge(committed);
        }
        if (mark != null && caughtUp) {
            cancellation.pause(Duration.between(Instant.now(), mark.time().plus(PACE)));
        }
        if (mark == null || caughtUp) {
            Instant now = Instant.now();
            mark = new Mark(reading.mark(patient, cancellation), now);
            patient = false;
        }
        LogBuffer.Round next;
        try (Cancellation.Registration ignored = cancellation.onCancel(buffer::close)) {
            next = buffer.cut(mark.at(), !continuous);
        }
        round = next;
        Set<Integer> changed = new TreeSet<>(next.segments().keySet());
        changed.removeIf(
                index -> segment(index).isEmpty() && !segment(index).start().overlaps());
        return new LogCut(
                next.at(),
                next.reachedMark() ? mark.time() : next.time(),
                next.reachedMark(),
                changed,
                log.retention(cancellation).map(ChangeLog.Retention::bytes).orElse(null));
    }

    private Segment segment(int table) {
        return requireNonNull(requireNonNull(round).segments().get(table));
    }

    /** The table's changes up to the last cut; or all its rows, if it has to be loaded. */
    public Source.Planned plan(int table, ReadRequest request, int readers, Cancellation cancellation) {
        Source.Planned planned = source.plan(request, readers, cancellation);
        if (!(planned.plan().log() instanceof LogPlan.Resuming resuming)) {
            return planned;
        }
        Segment segment = segment(table);
        if (!segment.follows(resuming.next())) {
            throw ErrorCode.COMMIT_CONFLICT.exception(
                    "another run wrote the table after this one had started", "Run the job again, one run at a time.");
        }

        List<SourceColumn> columns = planned.plan().read().columns();
        Optional<Drift> drift = segment.driftIn(columns).filter(found -> found.interrupts(request));
        return drift.isPresent()
                ? drift.get().reload(source, request, readers, cancellation)
                : new Source.Planned(
                        planned.plan()
                                .withLog(segment.plan(
                                        resuming.next(), requireNonNull(round).at(), columns)),
                        () -> {});
    }

    /** Writes the table's changes as rows of the load's batch columns, and returns the number of rows. */
    public long read(int table, TableRead read, Load load, RowSink batch, Cancellation cancellation) {
        ChangeSpool spool = segment(table).spool();
        return spool.changes() == 0
                ? 0
                : new ChangeRows(spool, new Images(read.columns(), log.decoders(read, cancellation), load), load, batch)
                        .write(cancellation);
    }

    private void closeRound() {
        LogBuffer.Round ended = round;
        if (ended != null) {
            ended.segments().values().forEach(Segment::close);
        }
    }

    @Override
    public void close() {
        buffer.close();
        reading.close();
        closeRound();
    }
}
