package io.lakeferry.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.Schedule;
import io.lakeferry.core.job.Timing;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.Runs;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.messaging.protocol.Task;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which runs there are, and when they start. */
class QueueTest extends CoordinatorRig {
    private static final Result REFUSED = new Result.Failed(ErrorCode.LOGIN_FAILED.problem("no", "Mend it."));
    private static final Result UNREACHABLE = new Result.Failed(ErrorCode.SOURCE_UNREACHABLE.problem("down", "Wait."));
    private static final Timing HOURLY = new Timing(
            false,
            List.of(new Schedule(new Schedule.Every(Duration.ofHours(1)), ZoneOffset.UTC, null, null)),
            null,
            null,
            null);

    private List<Run> runs() {
        return coordinator().read(state -> state.runs().history(null, null, null, 100)).stream()
                .sorted(Comparator.comparing(Runs.Numbered::arrival))
                .map(Runs.Numbered::run)
                .toList();
    }

    private void pass(Duration time, Order.Assign... held) {
        now += time.toMillis();
        tick(1, held);
    }

    private List<String> list() {
        answer(Task.CheckDestination.class, new Result.Done());
        answer(Task.ListTables.class, LISTED);
        return orders.stream()
                .flatMap(order ->
                        order instanceof Order.Assign assign && assign.task() instanceof Task.InspectTable inspect
                                ? Stream.of(inspect.table().name())
                                : Stream.empty())
                .toList();
    }

    private void failListing(Result failure) {
        answer(Task.CheckDestination.class, new Result.Done());
        answer(Task.ListTables.class, failure);
    }

    @Test
    void commandsForABusyJobShareOneFollowingRun() {
        put("shop", queries("a", "b", "c"), null, Timing.NONE);
        command("first");
        command("second", "a");
        command("mistyped", "x");
        command("third", "c");
        command("second", "b");
        assertThat(last(StatusEvent.RunChanged.class).idempotencyKeys()).containsExactly("second", "mistyped", "third");

        failListing(REFUSED);

        assertThat(list()).containsExactly("a", "c");
        assertThat(runs()).extracting(Run::keys).containsExactly(List.of("first"), List.of("second", "third"));
        assertThat(last(StatusEvent.CommandRejected.class).idempotencyKeys()).containsExactly("mistyped");
    }

    @Test
    void aRepairIsARunOfItsOwn() {
        command("first");
        coordinator()
                .onCommands(
                        List.of(Json.toBytes(new RunCommand(1, "shop", "repair", List.of("public.sales"), "1", "2"))));
        command("third");

        assertThat(runs()).extracting(run -> run.repair() != null).containsExactly(false, true, false);
    }

    @Test
    void aTickFiresOnceAndMissedOnesAsOne() {
        put("shop", List.of(SALES), null, HOURLY);
        pass(Duration.ofMinutes(59));
        assertThat(runs()).isEmpty();

        pass(Duration.ofHours(5));
        put("shop", List.of(SALES), null, HOURLY);
        tick(1);

        assertThat(runs()).extracting(Run::keys).containsExactly(List.of("schedule:2027-03-01T01:00:00Z"));
    }

    @Test
    void theTicksOfABusyJobQueueOneRun() {
        put("shop", List.of(SALES), null, HOURLY);
        pass(Duration.ofHours(1));
        Order.Assign[] held = take(Task.class).toArray(Order.Assign[]::new);
        for (int hour = 0; hour < 4; hour++) {
            pass(Duration.ofHours(1), held);
        }

        assertThat(runs())
                .extracting(Run::status, run -> run.keys().size())
                .containsExactly(tuple(Status.RUNNING, 1), tuple(Status.WAITING, 1));
    }

    @Test
    void aPauseDropsItsTicks() {
        put("shop", List.of(SALES), null, HOURLY);
        new JobEditor(coordinator(), null).setPaused("shop", true);
        pass(Duration.ofHours(3));
        new JobEditor(coordinator(), null).setPaused("shop", false);
        tick(1);
        assertThat(runs()).isEmpty();

        pass(Duration.ofHours(1));
        assertThat(runs()).hasSize(1);
    }

    @Test
    void runsBeyondTheLimitWaitForRoom() {
        settings = new Settings(Optional.empty(), settings.lease(), 8, 1, 0);
        put("other", List.of(SALES), null, Timing.NONE);
        command("first");
        new RunControl(coordinator()).start(RunCommand.of("other", "second"));
        assertThat(runs()).extracting(Run::status).containsExactly(Status.RUNNING, Status.WAITING);

        failListing(REFUSED);
        assertThat(runs()).extracting(Run::status).containsExactly(Status.FAILED, Status.RUNNING);
    }

    @Test
    void aPassingFaultIsRetriedAfterPausesThatDouble() {
        put(
                "shop",
                List.of(SALES),
                null,
                new Timing(false, List.of(), null, new Timing.Retry(2, Duration.ofMinutes(1)), null));
        command("key");
        for (int minutes = 1; minutes <= 2; minutes++) {
            failListing(UNREACHABLE);
            pass(Duration.ofMinutes(minutes).minusSeconds(2));
            assertThat(take(Task.class)).isEmpty();
            tick(1);
        }
        failListing(UNREACHABLE);

        assertThat(runs()).extracting(Run::keys).containsExactly(List.of("key"), List.of("key#1"), List.of("key#2"));
        assertThat(events)
                .filteredOn(event -> event instanceof StatusEvent.RunChanged run && run.status() == Status.FAILED)
                .extracting(event -> ((StatusEvent.RunChanged) event).retriedWhole())
                .containsExactly(true, true, false);
    }

    @Test
    void aLastingFaultIsNotRetried() {
        settings = new Settings(Optional.empty(), settings.lease(), 8, 32, 3);
        command("key");
        failListing(REFUSED);

        assertThat(runs()).hasSize(1);
    }

    @Test
    void aCommitInDoubtIsNotRetried() {
        settings = new Settings(Optional.empty(), settings.lease(), 8, 32, 3);
        startReading();
        take(Task.ReadSplit.class).forEach(read -> copied(read, 1));
        for (int attempt = 1; attempt <= Leases.MAX_ATTEMPTS; attempt++) {
            answer(
                    Task.CommitLoad.class,
                    new Result.Failed(ErrorCode.DESTINATION_UNREACHABLE.problem("down", "Wait.")));
            tick(attempt);
        }

        assertThat(runs()).extracting(Run::status).containsExactly(Status.FAILED);
    }

    @Test
    void aTimeOutStopsTheRunAndItsRetryTakesWhatWasLeft() {
        put(
                "shop",
                queries("a", "b"),
                null,
                new Timing(false, List.of(), Duration.ofHours(1), new Timing.Retry(1, Duration.ofSeconds(1)), null));
        command("key");
        list();
        List<Order.Assign> inspections = take(Task.InspectTable.class);
        report(new Report.Reply(inspections.get(0).lease(), REFUSED));

        pass(Duration.ofHours(1), inspections.get(1));
        assertThat(orders).contains(new Order.Revoke(inspections.get(1).lease()));
        tick(1);

        assertThat(runs().get(0).error().code()).isEqualTo(ErrorCode.TIMED_OUT);
        assertThat(list()).containsExactly("b");
    }

    @Test
    void runsAndTheirKeysGoAfterTheRetention() {
        command("key");
        failListing(REFUSED);
        pass(Duration.ofDays(29));
        assertThat(runs()).hasSize(1);

        pass(Duration.ofDays(1));
        assertThat(runs()).isEmpty();
        command("key");
        assertThat(runs()).hasSize(1);
    }

    @Test
    void aPoolsTasksGoOnlyToItsWorkers() {
        coordinator().update(state -> {
            Job shop = state.jobs().definition("shop");
            state.jobs()
                    .putFromFile(
                            new Job(
                                    "shop",
                                    shop.source(),
                                    shop.destination(),
                                    new Job.Pools("site", null),
                                    shop.tables(),
                                    null,
                                    null,
                                    LOG,
                                    Timing.NONE),
                            true);
        });
        command("key");
        assertThat(take(Task.ListTables.class)).isEmpty();

        report(new Report.Heartbeat(new Address(Role.EXTRACTOR, "on-site", 1), "site", "host", 1, 0, List.of()));
        assertThat(take(Task.ListTables.class)).hasSize(1);
    }
}
