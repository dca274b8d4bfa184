package io.lakeferry.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.StorageSettings;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.Timing;
import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.job.state.Runs;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoordinatorTest extends CoordinatorRig {
    @Test
    void commitsOnceWhenEverySplitIsStaged() {
        Order.Assign holder = startReading();
        command("key");
        List<Order.Assign> reads = take(Task.ReadSplit.class);
        copied(reads.get(0), 10);
        assertThat(orders).isEmpty();

        copied(reads.get(1), 5);
        answer(Task.CommitLoad.class, committed(15));

        assertThat(orders).containsExactly(new Order.Revoke(holder.lease()));
        assertThat(runStatus()).isEqualTo(Status.SUCCEEDED);
        assertThat(last(StatusEvent.TableChanged.class).table().rowsWritten()).isEqualTo(15);
    }

    @Test
    void anExpiredLeaseIsIssuedAgainAndItsLateReplyIgnored() {
        Order.Assign holder = startReading();
        List<Order.Assign> reads = take(Task.ReadSplit.class);
        tick(LEASE_TICKS + 1, holder, reads.get(1));
        List<Order.Assign> again = take(Task.ReadSplit.class);
        assertThat(again)
                .extracting(Order.Assign::lease)
                .containsExactly(new Lease(reads.get(0).lease().task(), 2));

        copied(reads.get(0), 999);
        copied(reads.get(1), 5);
        copied(again.get(0), 10);

        Task.CommitLoad commit =
                (Task.CommitLoad) answer(Task.CommitLoad.class, committed(15)).task();
        assertThat(commit.splits())
                .extracting(StagedSplit::attempt, StagedSplit::rows)
                .containsExactly(tuple(2, 10L), tuple(1, 5L));
    }

    @Test
    void leasesDoNotExpireWhileTheCoordinatorIsAway() {
        startReading();
        take(Task.ReadSplit.class);

        now += Duration.ofHours(1).toMillis();
        report(new Report.Tick());

        assertThat(orders).isEmpty();
    }

    @Test
    void losingTheSnapshotStartsTheTableOverUnderANewToken() {
        startReading();
        List<Order.Assign> reads = take(Task.ReadSplit.class);
        copied(reads.get(0), 10);
        tick(LEASE_TICKS + 1, reads.get(1));

        Load aborted = ((Task.AbortLoad)
                        answer(Task.AbortLoad.class, new Result.Done()).task())
                .load();
        planTable();

        assertThat(take(Task.ReadSplit.class))
                .hasSize(2)
                .allSatisfy(read -> assertThat(
                                ((Task.ReadSplit) read.task()).target().load().token())
                        .isNotEqualTo(aborted.token()));
    }

    @Test
    void countsThatDisagreeFailTheTableBeforeItsCommit() {
        startReading();
        List<Order.Assign> reads = take(Task.ReadSplit.class);
        copied(reads.get(0), 10);
        report(new Report.Reply(reads.get(1).lease(), new Result.SplitCopied(5, new StagedSplit(1, 1, 1, 4, 100))));
        answer(Task.AbortLoad.class, new Result.Done());

        assertThat(runStatus()).isEqualTo(Status.FAILED);
        assertThat(last(StatusEvent.TableChanged.class).table().error().code()).isEqualTo(ErrorCode.ROW_COUNT_MISMATCH);
    }

    @Test
    void filesStayWhileAnEarlierCommitAttemptMayStillNeedThem() {
        startReading();
        take(Task.ReadSplit.class).forEach(read -> copied(read, 1));
        take(Task.CommitLoad.class);
        tick(LEASE_TICKS + 1);

        answer(
                Task.CommitLoad.class,
                new Result.Failed(ErrorCode.DESTINATION_FAILED
                        .problem("full", "free some")
                        .withDetail("a row value")));

        assertThat(runStatus()).isEqualTo(Status.FAILED);
        assertThat(take(Task.AbortLoad.class)).isEmpty();
        assertThat(Json.toText(events)).contains("job.yaml:9").doesNotContain("a row value");
    }

    @Test
    void cancellingRevokesReadsButLetsACommitFinish() {
        startReading();
        List<Order.Assign> reads = take(Task.ReadSplit.class);
        cancelLastRun();
        answer(Task.AbortLoad.class, new Result.Done());
        assertThat(orders)
                .contains(
                        new Order.Revoke(reads.get(0).lease()),
                        new Order.Revoke(reads.get(1).lease()));
        assertThat(runStatus()).isEqualTo(Status.CANCELLED);

        command("second");
        startReading();
        take(Task.ReadSplit.class).forEach(read -> copied(read, 1));
        cancelLastRun();
        answer(Task.CommitLoad.class, committed(2));
        assertThat(runStatus()).isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void theRunsThatTheFirstReleaseStoredGoOn() throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("DROP ALL OBJECTS");
            Flyway.configure().dataSource(database).target("1").load().migrate();
            statement.execute("RUNSCRIPT FROM 'classpath:/first-release.sql'");
        }
        Flyway.configure().dataSource(database).load().migrate();

        tick(2 * LEASE_TICKS);
        while (orders.stream().anyMatch(Order.Assign.class::isInstance)) {
            take(Task.class).forEach(order -> report(new Report.Reply(order.lease(), resultOf(order.task()))));
        }

        assertThat(events)
                .filteredOn(event -> event instanceof StatusEvent.RunChanged run && run.status() == Status.SUCCEEDED)
                .extracting(event -> ((StatusEvent.RunChanged) event).tableCount())
                .containsExactly(5, 1);
        assertThat(coordinator().<List<Runs.Numbered>>read(state -> state.runs().history(null, null, null, 9)))
                .allSatisfy(stored -> assertThat(coordinator()
                                .<Optional<String>>read(state -> state.runs()
                                        .answering(
                                                stored.run().job(),
                                                stored.run().keys().get(0))))
                        .contains(stored.run().id()));
    }

    private static Result resultOf(Task task) {
        if (task instanceof Task.PlanTable plan) {
            return planned(plan.request().relation(), null, List.of("all"));
        }
        if (task instanceof Task.ReadSplit) {
            return new Result.SplitCopied(1, new StagedSplit(0, 1, 1, 1, 100));
        }
        if (task instanceof Task.CommitLoad commit) {
            assertThat(commit.load().replaces()).isFalse();
            return committed(1);
        }
        return task instanceof Task.InspectTable
                ? NO_TABLE
                : task instanceof Task.ListTables ? LISTED : new Result.Done();
    }

    @Test
    void aSurveyEndsIdleTablesAndLeavesAllOthersToTheUsualWay() {
        TableSettings incremental = new TableSettings(
                ReadMode.WATERMARK,
                WriteMode.APPEND,
                true,
                new WatermarkSettings("id", null, null),
                List.of(),
                null,
                false,
                null,
                ColumnSettings.NONE,
                StorageSettings.NONE);
        put(
                "shop",
                IntStream.range(0, 27)
                        .<TableEntry>mapToObj(index -> new TableEntry.Query(
                                "job.yaml:9", "select", new TableName(null, "t" + index), incremental))
                        .toList(),
                null,
                Timing.NONE);
        command("key");
        answer(Task.CheckDestination.class, new Result.Done());
        answer(Task.ListTables.class, LISTED);
        List<Order.Assign> surveys = take(Task.FindPositions.class);

        report(new Report.Reply(
                surveys.get(0).lease(),
                new Result.Positions(Map.of(0, ReadRequest.everything(new Relation.Table(TABLE))))));
        report(new Report.Reply(
                surveys.get(1).lease(), new Result.Failed(ErrorCode.DESTINATION_FAILED.problem("no", "retry"))));
        assertThat(take(Task.InspectTable.class)).isEmpty();
        answer(
                Task.FindIdle.class,
                new Result.Idle(IntStream.range(0, 24).boxed().collect(toMap(index -> index, index -> List.of()))));

        assertThat(take(Task.InspectTable.class))
                .extracting(order -> ((Task.InspectTable) order.task()).table().name())
                .containsExactly("t24", "t25", "t26");
        assertThat(runStatus()).isEqualTo(Status.RUNNING);
    }

    @Test
    void theOutboxKeepsWhatKafkaDidNotTake() {
        kafkaIsUp = false;
        command("key");
        assertThat(orders).isEmpty();

        kafkaIsUp = true;
        tick(1);

        assertThat(take(Task.ListTables.class)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{\"version\":1,\"job\":\"shop\",\"idempotencyKey\":\"k\",\"from\":\"1\"}",
                "{\"version\":2,\"job\":\"shop\",\"idempotencyKey\":\"k\"}",
                "{\"version\":1,\"job\":\"other\",\"idempotencyKey\":\"k\"}"
            })
    void aBadCommandIsRejected(String command) {
        coordinator().onCommands(List.of(command.getBytes(UTF_8)));
        assertThat(rejected).containsExactly(command.getBytes(UTF_8));

        assertThat(events).singleElement().isInstanceOf(StatusEvent.CommandRejected.class);
        assertThat(orders).isEmpty();
    }

    /** Takes three linked tables, of which only one may be in progress, until two are staged. */
    private Order.Assign stageTwoOfThreeLinkedTables() {
        put("shop", queries("a", "b", "c"), 1, Timing.NONE);
        command("key");
        answer(Task.CheckDestination.class, new Result.HasLinks());
        answer(Task.ListTables.class, LISTED);
        answer(Task.FindGroups.class, new Result.Groups(List.of(List.of(0, 1, 2))));
        for (int rows = 1; ; rows++) {
            answer(Task.InspectTable.class, NO_TABLE);
            answer(Task.PlanTable.class, planned(new Relation.Query("select"), null, List.of("all")));
            if (rows == 3) {
                return take(Task.ReadSplit.class).get(0);
            }
            copied(take(Task.ReadSplit.class).get(0), rows);
        }
    }

    @Test
    void linkedTablesCommitAsOneEvenWhenCancelledMeanwhile() {
        copied(stageTwoOfThreeLinkedTables(), 3);
        cancelLastRun();

        Order.Assign commit = answer(
                Task.CommitGroup.class,
                new Result.GroupCommitted(LongStream.of(1, 2, 3)
                        .mapToObj(rows -> Outcome.added(rows, 1))
                        .toList()));

        assertThat(((Task.CommitGroup) commit.task()).loads().unpack(StagedLoad[].class))
                .extracting(StagedLoad::rows)
                .containsExactly(1L, 2L, 3L);
        assertThat(orders).isEmpty();
        assertThat(runStatus()).isEqualTo(Status.SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whenALinkedTableOrTheirCommitFailsAllAreAborted(boolean inCommit) {
        Order.Assign failing = stageTwoOfThreeLinkedTables();
        if (inCommit) {
            copied(failing, 3);
            failing = take(Task.CommitGroup.class).get(0);
        }

        report(new Report.Reply(
                failing.lease(), new Result.Failed(ErrorCode.DESTINATION_FAILED.problem("no", "Mend it."))));

        List<Order.Assign> aborts = take(Task.AbortLoad.class);
        assertThat(aborts).hasSize(3);
        aborts.forEach(abort -> report(new Report.Reply(abort.lease(), new Result.Done())));
        assertThat(runStatus()).isEqualTo(Status.FAILED);
    }
}
