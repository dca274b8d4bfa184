package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Scenario;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.ValueSpelling;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random inserts, updates, overlapping transactions, runs and crashes on PostgreSQL. After every run the table is held
 * against a model, which knows the rows that each run could see.
 */
class IncrementalPropertyIT {
    private static final Postgres DATABASE = Postgres.newDatabase();
    private static final int STEPS = 120;
    private static final int SESSIONS = 3;

    private record Row(int id, int value, @Nullable Integer mark) {
        @Override
        public String toString() {
            return id + " " + value + " " + ValueSpelling.of(mark);
        }
    }

    /** A transaction takes its watermark when it begins, as with now(), and may write with it much later. */
    private record Session(Connection connection, int mark, Map<Integer, Row> written) {}

    private final Map<Integer, Row> committed = new HashMap<>();
    private final Map<Integer, Session> sessions = new HashMap<>();
    private final List<String> expected = new ArrayList<>();
    private Map<Integer, Row> lastCopied = Map.of();
    private Random random;
    private Scenario job;
    private String mode;
    private int clock;
    private int nextId;

    static Stream<Arguments> cases() {
        List<String> entries = List.of(
                "from: subject, write: append",
                "query: select * from subject, write: append",
                "from: subject, write: merge",
                "from: subject, write: merge, deletionVectors: true, partitionBy: value",
                "from: subject, write: history");
        return IntStream.range(0, Integer.getInteger("lakeferry.seeds", 5))
                .mapToObj(seed -> arguments(seed, entries.get(seed % entries.size())));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theTableAlwaysMatchesTheModel(int seed, String entry, @TempDir Path directory)
            throws SQLException, IOException {
        random = new Random(seed);
        mode = entry.contains("merge")
                ? "merge"
                : entry.contains("history") ? "history" : entry.contains("query") ? "keyless" : "append";
        job = new Scenario(DATABASE.endpoint(), directory)
                .entry(entry + ", read: watermark, watermark: mark")
                .sql(
                        "DROP TABLE IF EXISTS subject",
                        "CREATE TABLE subject (id integer PRIMARY KEY, value integer, mark integer)");
        try {
            for (int step = 0; step < STEPS; step++) {
                step();
            }
            for (int session : List.copyOf(sessions.keySet())) {
                end(session, true);
            }
            run();
            assertThat(job.verify()).allMatch(difference -> Character.isLowerCase(difference.charAt(0)));
        } finally {
            for (Session session : sessions.values()) {
                session.connection().close();
            }
            job.close();
        }
    }

    private void step() throws SQLException {
        int choice = random.nextInt(100);
        int session = random.nextInt(SESSIONS);
        if (choice < 50) {
            write(session);
        } else if (choice < 75) {
            end(session, choice < 72);
        } else if (choice < 92) {
            run();
        } else {
            crash();
        }
    }

    private void write(int index) throws SQLException {
        Session session = sessions.get(index);
        if (session == null) {
            // The clock often stands still, so that many rows tie.
            clock += random.nextInt(2);
            session = new Session(job.begin("SELECT 1"), clock, new HashMap<>());
            sessions.put(index, session);
            if (random.nextBoolean()) {
                return;
            }
        }
        int id = random.nextInt(nextId + 1);
        boolean updates = random.nextBoolean()
                && committed.containsKey(id)
                && sessions.values().stream().noneMatch(other -> other.written().containsKey(id));
        Row row = new Row(
                updates ? id : nextId++,
                random.nextInt(3),
                !updates && random.nextInt(10) == 0 ? null : session.mark());
        Scenario.execute(
                session.connection(),
                "INSERT INTO subject VALUES (" + row.id() + ", " + row.value() + ", " + row.mark()
                        + ") ON CONFLICT (id) DO UPDATE SET value = excluded.value, mark = excluded.mark");
        session.written().put(row.id(), row);
    }

    private void end(int index, boolean commits) throws SQLException {
        Session session = sessions.remove(index);
        if (session != null) {
            try (Connection connection = session.connection()) {
                Scenario.execute(connection, commits ? "COMMIT" : "ROLLBACK");
            }
            committed.putAll(commits ? session.written() : Map.of());
        }
    }

    /** Sometimes the source moves on before the commit, or the commit's reply is lost and it is sent again. */
    private void run() throws SQLException {
        Map<Integer, Row> seen = Map.copyOf(committed);
        DirectCopy.Staged staged = job.stage();
        if (random.nextBoolean()) {
            end(random.nextInt(SESSIONS), true);
        }
        Outcome outcome = job.copier().commit(staged);
        if (outcome.committed() && random.nextInt(4) == 0) {
            assertThat(job.copier().commit(staged)).isEqualTo(outcome);
        }
        assertThat(outcome.written()).isEqualTo(apply(seen));
        assertThat(job.rows("id", "value", "mark")).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Returns the number of rows that the run should write. */
    private long apply(Map<Integer, Row> seen) {
        List<String> fresh = seen.values().stream()
                .filter(row -> switch (mode) {
                    case "append" ->
                        expected.stream()
                                .noneMatch(old -> old.matches(row.id() + " \\d " + ValueSpelling.of(row.mark())));
                    case "keyless" -> !expected.contains(row.toString());
                    default -> !row.equals(lastCopied.get(row.id()));
                })
                .map(Row::toString)
                .toList();
        if (mode.equals("merge")) {
            expected.retainAll(seen.values().stream().map(Row::toString).toList());
        }
        expected.addAll(fresh);
        lastCopied = seen;
        return fresh.size();
    }

    /** A run stages its rows and dies. Its worker may wake up after the next run, and try to commit. */
    private void crash() throws SQLException {
        DirectCopy.Staged stale = job.stage();
        if (random.nextBoolean() && !stale.splits().isEmpty()) {
            run();
            if (job.table().position().token() != stale.load().baseToken()) {
                assertThatThrownBy(() -> job.copier().commit(stale))
                        .hasMessageContaining("another run wrote the table");
            }
        }
    }
}
