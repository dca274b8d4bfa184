package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.TableRead;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a source must do that cuts tables by their keys. */
public abstract class KeyedSourceContract extends SourceContract {
    private static final int ROWS = 330_000;

    /** Selects the numbers from 1 to a count, as {@code n}. */
    protected abstract String numbers(int count);

    protected abstract String analyze();

    /** Each is a key's columns, and what fills them for the number {@code n}. */
    protected abstract List<Arguments> keys();

    @ParameterizedTest
    @MethodSource("keys")
    void splitsFollowTheKeyAndHoldEveryRowOnce(String columns, String values) {
        execute(
                "CREATE TABLE subject (" + columns + ", n bigint, PRIMARY KEY ("
                        + (columns.contains(", b ") ? "a, b" : "a") + "))",
                "INSERT INTO subject SELECT " + values + ", n FROM (" + numbers(ROWS) + ") numbers",
                analyze());
        NumberSink all = new NumberSink();
        List<Long> counts = new ArrayList<>();

        try (Source.Planned planned = source.plan(ReadRequest.everything(table("subject")), 3, new Cancellation())) {
            TableRead read = planned.plan().read();
            TableRead numbers = new TableRead(
                    read.relation(),
                    read.columns()
                            .subList(read.columns().size() - 1, read.columns().size()),
                    null,
                    null);
            planned.plan().splits().forEach(split -> counts.add(source.read(numbers, split, all, new Cancellation())));
        }

        assertThat(Arrays.equals(
                        all.sortedNumbers(), LongStream.rangeClosed(1, ROWS).toArray()))
                .isTrue();
        assertThat(counts)
                .hasSizeBetween(2, 3)
                .allSatisfy(count -> assertThat(count).isBetween(ROWS / 5L, ROWS * 3L / 5));
    }

    @Test
    void anOpenTransactionIsNeitherReadNorWaitedFor() throws SQLException {
        execute("CREATE TABLE subject (id integer PRIMARY KEY)", "INSERT INTO subject VALUES (1)");

        try (Connection open = DriverManager.getConnection(
                endpoint().url(), endpoint().user(), endpoint().password())) {
            open.setAutoCommit(false);
            Scenario.execute(open, "INSERT INTO subject VALUES (2)", "DELETE FROM subject WHERE id = 1");

            assertThat(DirectCopy.texts(copy(table("subject")))).containsExactly(List.of("1"));
        }
    }
}
