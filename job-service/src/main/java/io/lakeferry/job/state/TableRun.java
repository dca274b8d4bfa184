package io.lakeferry.job.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.LogReport;
import io.lakeferry.core.event.Positions;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.value.ValueText;
import io.lakeferry.messaging.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a run, as it is stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class TableRun {
    private static final int MAX_NOTES = 50;

    private final int index;
    private final TableCopy copy;
    private Phase phase = new Phase.Resting(Status.WAITING);
    private int revision;
    private int restarts;
    /** Of a table that follows a log. */
    private int loads;

    private @Nullable Instant startedAt;
    private long durationMs;
    private long readMs;
    private long writeMs;
    private long rowsRead;
    /** In the rounds of a log that have been committed. */
    private long earlierRowsRead;

    private long rowsWritten;
    private long rowsUpdated;
    private long rowsDeleted;
    private long filesRead;
    private long filesWritten;
    private long bytesWritten;
    private @Nullable Long estimatedRows;
    private List<String> notes = List.of();
    private @Nullable LogPosition position;
    private @Nullable Positions positions;
    private @Nullable LogReport log;
    /** Whether a commit that was reported failed may have taken effect. */
    private boolean inDoubt;

    private @Nullable Problem error;

    @JsonCreator
    public TableRun(@JsonProperty("index") int index, @JsonProperty("copy") TableCopy copy) {
        this.index = index;
        this.copy = copy;
    }

    public void enter(Phase next, Instant now) {
        revision++;
        if (startedAt == null) {
            startedAt = now;
        }
        long spent = Math.max(0, Duration.between(startedAt, now).toMillis() - durationMs);
        durationMs += spent;
        readMs += phase instanceof Phase.Planning || phase instanceof Phase.Reading ? spent : 0;
        writeMs += phase instanceof Phase.Committing ? spent : 0;
        phase = next;
    }

    /** The first call tells where the table stood before the run; null if nowhere. */
    public void reach(@Nullable Bookmark bookmark) {
        LogPosition inLog = bookmark == null ? null : bookmark.log();
        FilePosition files = bookmark == null ? null : bookmark.files();
        if (inLog != null || (files != null && files.read() != null)) {
            reachText(inLog != null ? inLog.at() : requireNonNull(files).summary());
        } else {
            reachWatermark(bookmark == null ? null : bookmark.watermark());
        }
    }

    public void reachWatermark(@Nullable Watermark watermark) {
        reachText(watermark == null || watermark.highest() == null ? null : ValueText.shown(watermark.highest()));
    }

    private void reachText(@Nullable String at) {
        positions = new Positions(positions == null ? at : positions.before(), at);
    }

    public void markInDoubt() {
        inDoubt = true;
        addNote("an earlier attempt at the commit may have taken effect; check with 'lakeferry show'");
    }

    public boolean isInDoubt() {
        return inDoubt;
    }

    public void restart() {
        restarts++;
        rowsRead = 0;
    }

    public void setPlan(@Nullable Long estimate, List<String> planNotes) {
        estimatedRows = estimate;
        // Each round of a log has a plan of its own.
        notes = copy.settings().followsLog()
                ? Stream.concat(notes.stream(), planNotes.stream())
                        .distinct()
                        .limit(MAX_NOTES)
                        .toList()
                : planNotes;
    }

    public void setFilesRead(long files) {
        filesRead = files;
    }

    public void addNote(String note) {
        notes = Stream.concat(notes.stream(), Stream.of(note)).toList();
    }

    public void setRowsRead(long rows) {
        rowsRead = rows;
    }

    public void setWritten(Outcome outcome) {
        rowsWritten += outcome.written();
        rowsUpdated += outcome.updated();
        rowsDeleted += outcome.deleted();
        filesWritten += outcome.files();
        bytesWritten += outcome.bytes();
    }

    /** Takes the position that the destination has. */
    public void setPosition(LogPosition committed, Duration lag, @Nullable Long retainedBytes) {
        position = committed;
        log = new LogReport(committed.at(), Math.max(0, lag.toMillis()), retainedBytes);
    }

    /** Returns how many there have been in this run. */
    public int countLoad() {
        return ++loads;
    }

    public void endRound(long read) {
        earlierRowsRead += read;
        rowsRead = 0;
        restarts = 0;
    }

    public void setRetainedBytes(@Nullable Long bytes) {
        log = log == null ? null : new LogReport(log.position(), log.lagMs(), bytes);
        revision++;
    }

    public @Nullable LogPosition position() {
        return position;
    }

    public void setError(Problem problem) {
        error = problem;
    }

    public Status status() {
        return phase instanceof Phase.Resting resting ? resting.status() : Status.RUNNING;
    }

    /** Whether it has failed, or will once its staged rows are gone. */
    public boolean isFailing() {
        return error != null;
    }

    public TableReport report() {
        long read = earlierRowsRead + rowsRead;
        return new TableReport(
                copy.to().toString(),
                status(),
                read,
                rowsWritten,
                rowsWritten - rowsUpdated,
                rowsUpdated,
                rowsDeleted,
                filesRead,
                filesWritten,
                bytesWritten,
                estimatedRows,
                startedAt,
                durationMs,
                readMs,
                writeMs,
                read * 1000 / Math.max(1, durationMs),
                notes,
                new Positions(null, null).equals(positions) ? null : positions,
                log,
                error);
    }

    StatusEvent event(Run run, Secrets secrets) {
        TableReport whole = report();
        return new StatusEvent.TableChanged(
                StatusEvent.VERSION,
                run.id(),
                run.job(),
                index,
                revision,
                whole.with(null, error == null ? null : error.withDetail(null)),
                whole.position() == null ? null : secrets.encrypt(whole.position()));
    }

    public int index() {
        return index;
    }

    public TableCopy copy() {
        return copy;
    }

    public Phase phase() {
        return phase;
    }

    public int restarts() {
        return restarts;
    }

    public long rowsRead() {
        return rowsRead;
    }
}
