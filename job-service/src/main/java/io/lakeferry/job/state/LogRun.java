package io.lakeferry.job.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.plan.LogSettlement;
import io.lakeferry.core.source.LogCut;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the tables of a run that follow the log stand with its one reader. It is stored with the run. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class LogRun {
    public enum Standing {
        WAITING,
        /** It is not known yet whether the table must be loaded. */
        CHECKING,
        LOADING,
        /** Waits for a reader, from the position that it had. */
        RESUMING,
        /** Waits for a reader, from its load. */
        LOADED,
        /** In the reader, between two rounds. */
        FOLLOWING,
        APPLYING,
        ENDED
    }

    public enum Stage {
        CLOSED,
        /** The reader is opening, or collecting a round. */
        READING,
        APPLYING,
        /** As {@link #APPLYING}, in the run's last round. */
        FINISHING,
        SETTLING,
        SETTLED
    }

    public record Reader(Lease lease, Address worker) {}

    private final LogSettings settings;
    private final boolean continuous;
    private final Map<Integer, Standing> standings = new TreeMap<>();
    private final Map<Integer, String> positions = new TreeMap<>();
    private final Set<Integer> failed = new TreeSet<>();
    private Stage stage = Stage.CLOSED;
    private @Nullable Reader reader;
    private @Nullable LogCut cut;
    private @Nullable Instant allCommittedAt;
    private int losses;

    @JsonCreator
    public LogRun(@JsonProperty("settings") LogSettings settings, @JsonProperty("continuous") boolean continuous) {
        this.settings = settings;
        this.continuous = continuous;
    }

    public void add(int table) {
        standings.put(table, Standing.WAITING);
        positions.put(table, LogSettlement.UNKNOWN);
    }

    /** After any step of the table. */
    public void track(TableRun table) {
        Standing before = standing(table.index());
        Phase phase = table.phase();
        Standing now = before == Standing.WAITING ? Standing.CHECKING : before;
        if (phase instanceof Phase.Resting resting) {
            now = resting.status().isFinal() ? Standing.ENDED : Standing.WAITING;
        } else if (phase instanceof Phase.Following) {
            now = before == Standing.LOADING
                    ? Standing.LOADED
                    : before == Standing.APPLYING && reader != null ? Standing.FOLLOWING : Standing.RESUMING;
        } else if (phase instanceof Phase.WithLoad loading && loading.load().changes() == null) {
            now = Standing.LOADING;
        }
        standings.put(table.index(), now);
        if (table.status() == Status.FAILED) {
            failed.add(table.index());
        }
    }

    /** @param position that the destination has for the table; null for none */
    public void setPosition(int table, @Nullable LogPosition position) {
        if (position == null) {
            positions.remove(table);
        } else {
            positions.put(table, position.at());
        }
    }

    public Standing standing(int table) {
        return requireNonNull(standings.get(table));
    }

    public Set<Integer> tables(Standing... wanted) {
        return standings.keySet().stream()
                .filter(table -> List.of(wanted).contains(standings.get(table)))
                .collect(toCollection(TreeSet::new));
    }

    public boolean any(Standing... wanted) {
        return Stream.of(wanted).anyMatch(standings::containsValue);
    }

    public void set(Set<Integer> tables, Standing standing) {
        tables.forEach(table -> standings.put(table, standing));
    }

    public String earliest(Set<Integer> tables) {
        return tables.stream()
                .map(positions::get)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    public LogSettlement settlement() {
        return new LogSettlement(settings, positions, failed);
    }

    public boolean hasFailures() {
        return !failed.isEmpty();
    }

    public boolean hasTables() {
        return !standings.isEmpty();
    }

    public void enter(Stage next) {
        stage = next;
    }

    public void setReader(@Nullable Reader open) {
        reader = open;
    }

    public void setCut(LogCut made) {
        cut = made;
        losses = 0;
    }

    /** Returns how many readers have been lost since the last cut. */
    public int countLoss() {
        return ++losses;
    }

    /** True at most once in a period, and at the first call only starts it. */
    public boolean takeTurnOfIdleTables(Instant now, Duration period) {
        boolean due = allCommittedAt != null && allCommittedAt.plus(period).isBefore(now);
        allCommittedAt = due || allCommittedAt == null ? now : allCommittedAt;
        return due;
    }

    public LogSettings settings() {
        return settings;
    }

    public boolean isContinuous() {
        return continuous;
    }

    public Stage stage() {
        return stage;
    }

    public @Nullable Reader reader() {
        return reader;
    }

    public @Nullable LogCut cut() {
        return cut;
    }
}
