package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.source.Watermark;
import io.lakeferry.core.source.Window;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds the window of a watermark read, and the position that will follow it. */
final class WindowFinder {
    /** Where no transactions can be seen, how far below the highest number or text a first load leaves its position. */
    private static final int FIRST_DISTANCE_ROWS = 10_000;

    /** Most transactions end within moments, and waiting for that spares the next run from reading these rows again. */
    private static final Duration PATIENCE = Duration.ofMillis(100);

    /** Programs often take the time from their own clock, and a moment before their transaction begins. */
    private static final Duration CLOCK_MARGIN = Duration.ofSeconds(5);

    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int NAMED_TRANSACTIONS = 3;

    private final Database database;
    private final Connection connection;
    private final WatermarkColumn column;
    private final WatermarkSettings settings;

    WindowFinder(Database database, Connection connection, WatermarkColumn column, WatermarkSettings settings) {
        this.database = database;
        this.connection = connection;
        this.column = column;
        this.settings = settings;
    }

    /** @param last null for a first load */
    Window after(@Nullable Watermark last) throws SQLException {
        Watermark base = last == null ? Watermark.at(column.name(), null) : last;
        Optional<String> committedBelow = column.committedBelow();
        String top = column.highest(0, column.compared(">=", base.highest()), null);
        if (committedBelow.isPresent() && settings.lookback() == null) {
            String settled = column.highest(
                    0, column.compared(">=", base.settled()), column.compared("<", committedBelow.get()));
            Watermark next = Watermark.at(column.name(), settled == null ? base.settled() : settled);
            return new Window(base.settled(), top, next, false, notes(next, top == null && next.highest() != null));
        }
        String seen = top == null ? null : inThePast(top, base);
        Instant now = Instant.now();
        Optional<Watermark.OpenTransactions> view = database.dialect().openTransactions(connection);
        Watermark.OpenTransactions open = view.orElse(Watermark.OpenTransactions.NONE);
        Duration lookback = requireNonNullElse(
                settings.lookback(), view.isPresent() ? Duration.ZERO : WatermarkSettings.DEFAULT_LOOKBACK);
        if (seen != null && !seen.equals(base.highest())) {
            open = awaitShortOnes(open, base.heldTransactions(), last == null ? FIRST_PATIENCE : PATIENCE);
        }
        String from = base.settled();
        if (last == null && seen != null && open.all().isEmpty() && !lookback.isZero()) {
            base = Watermark.at(column.name(), distanceBelow(seen, lookback));
        }
        Watermark next = base.advance(seen, open, lookback, now);
        return new Window(from, top, next, false, notes(next, top == null && next.highest() != null));
    }

    /** A row that is dated now or later must not move the position past the rows that are yet to be written. */
    private @Nullable String inThePast(String top, Watermark base) throws SQLException {
        Instant limit = Instant.now().minus(CLOCK_MARGIN);
        if (column.at(limit) == null
                || column.instant(top).filter(limit::isAfter).isPresent()) {
            return top;
        }
        return column.highest(0, column.compared(">=", base.highest()), column.compared("<=", column.at(limit)));
    }

    private Watermark.OpenTransactions awaitShortOnes(
            Watermark.OpenTransactions first, Set<String> held, Duration patience) throws SQLException {
        Set<String> lingering = database.lingeringTransactions();
        Watermark.OpenTransactions open = first;
        long deadline = System.nanoTime() + patience.toNanos();
        while (open.all().stream().anyMatch(name -> !held.contains(name) && !lingering.contains(name))
                && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(POLL.toNanos());
            Watermark.OpenTransactions later =
                    database.dialect().openTransactions(connection).orElse(open);
            Set<String> left = new HashSet<>(open.all());
            left.retainAll(later.all());
            left.addAll(later.prepared());
            open = new Watermark.OpenTransactions(left, later.prepared());
        }
        lingering.addAll(open.all());
        return open;
    }

    private @Nullable String distanceBelow(String highest, Duration lookback) throws SQLException {
        Instant time = column.instant(highest).orElse(null);
        if (time != null) {
            return column.highest(0, column.compared("<=", column.at(time.minus(lookback))), null);
        }
        return column.highest(FIRST_DISTANCE_ROWS - 1, column.compared("<", highest), null);
    }

    private static List<String> notes(Watermark next, boolean nothingAtPosition) {
        List<String> notes = new ArrayList<>();
        Set<String> held = next.heldTransactions();
        next.holds().stream()
                .filter(hold -> !hold.transactions().isEmpty())
                .findFirst()
                .ifPresent(oldest -> notes.add("the source has "
                        + (held.size() == 1 ? "an open transaction" : held.size() + " open transactions") + " ("
                        + oldest.transactions().stream()
                                .limit(NAMED_TRANSACTIONS)
                                .collect(joining(", ")) + ", first seen at "
                        + oldest.since().truncatedTo(ChronoUnit.SECONDS)
                        + "); rows that are committed later will come with a later run"));
        if (nothingAtPosition) {
            notes.add(
                    "no row of the source reaches the last watermark; if the table was refilled from lower values, run 'lakeferry reset'");
        }
        return notes;
    }
}
