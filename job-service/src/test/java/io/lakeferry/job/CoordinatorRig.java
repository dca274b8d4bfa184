package io.lakeferry.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.Timing;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.TableName;
import io.lakeferry.messaging.Envelope;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.Topic;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Order;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.messaging.protocol.Task;
import io.lakeferry.server.ServerSettings;
import io.lakeferry.server.database.StateDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;

/** Plays the workers by hand. Every record goes to a new coordinator, as after a restart or to another replica. */
abstract class CoordinatorRig {
    static final LogSettings LOG = new LogSettings("owner", LogSettings.Method.LOG, "lakeferry", null, 1);

    static final Address EXTRACTOR = new Address(Role.EXTRACTOR, "extractor", 0);
    static final Address LOADER = new Address(Role.LOADER, "loader", 0);
    static final TableName TABLE = new TableName("public", "sales");
    static final TableEntry SALES =
            new TableEntry.Named("job.yaml:9", NamePattern.parse("sales").orElseThrow(), null, TableSettings.DEFAULT);
    static final int LEASE_TICKS = 5;
    static final Result LISTED = new Result.Listed(new Catalogue(List.of(TABLE), List.of(), List.of("public")));
    static final Result NO_TABLE = new Result.Inspected(new TableState(
            TableState.ABSENT,
            List.of(),
            0,
            null,
            false,
            "",
            1,
            true,
            null,
            TableState.Outsiders.NOTHING,
            List.of(),
            null,
            null,
            null,
            null));

    record Settings(Optional<Path> directory, Duration lease, int parallelTables, int parallelRuns, int retries)
            implements JobSettings {}

    Settings settings = new Settings(Optional.empty(), Duration.ofSeconds(LEASE_TICKS), 8, 32, 0);
    final JdbcDataSource database = new JdbcDataSource();
    final List<byte[]> rejected = new ArrayList<>();
    final List<Order> orders = new ArrayList<>();
    final List<StatusEvent> events = new ArrayList<>();
    boolean kafkaIsUp = true;
    long now = Instant.parse("2027-03-01T00:00:00Z").toEpochMilli();

    @BeforeEach
    void start() {
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        Flyway.configure().dataSource(database).load().migrate();
        put("shop", List.of(SALES), null, Timing.NONE);
        tick(1);
        events.clear();
    }

    void put(String name, List<TableEntry> entries, Integer parallelTables, Timing timing) {
        Job job = new Job(
                name,
                new Endpoint("source", "url", null, null, "/"),
                new Endpoint("destination", "lake", null, null, "/"),
                Job.Pools.NONE,
                entries,
                null,
                parallelTables,
                LOG,
                timing);
        coordinator().update(state -> state.jobs().putFromFile(job, true));
    }

    static List<TableEntry> queries(String... targets) {
        return Stream.of(targets)
                .<TableEntry>map(name ->
                        new TableEntry.Query("job.yaml:9", "select", new TableName(null, name), TableSettings.DEFAULT))
                .toList();
    }

    void cancelLastRun() {
        new RunControl(coordinator()).cancel(last(StatusEvent.RunChanged.class).runId());
    }

    Coordinator coordinator() {
        return new Coordinator(
                new StateDatabase(database),
                this::deliver,
                new Secrets(Optional.of("k".repeat(32))),
                settings,
                new ServerSettings(Duration.ofDays(30)),
                Clock.fixed(Instant.ofEpochMilli(now), ZoneOffset.UTC),
                Runnable::run);
    }

    CompletableFuture<Void> deliver(Envelope envelope) {
        if (!kafkaIsUp) {
            return CompletableFuture.failedFuture(new IOException("down"));
        }
        if (envelope.topic() == Topic.STATUS_EVENTS) {
            events.add(Json.parse(envelope.value(), StatusEvent.class));
        } else if (envelope.topic() == Topic.RUN_COMMANDS_REJECTED) {
            rejected.add(envelope.value());
        } else {
            orders.add(Json.parse(envelope.value(), Order.class));
        }
        return CompletableFuture.completedFuture(null);
    }

    /** Twice, as Kafka may deliver it. */
    void report(Report report) {
        coordinator().onReports(Collections.nCopies(2, new Coordinator.TimedReport(report, now)));
    }

    void tick(int count, Order.Assign... held) {
        for (int i = 0; i < count; i++) {
            now += 1000;
            report(new Report.Heartbeat(
                    EXTRACTOR,
                    null,
                    "host",
                    4,
                    0,
                    Stream.of(held)
                            .map(order -> new Report.Held(order.lease(), 0))
                            .toList()));
            report(new Report.Heartbeat(LOADER, null, "host", 4, 4, List.of()));
            report(new Report.Tick());
        }
    }

    void command(String key, String... tables) {
        coordinator()
                .onCommands(List.of(Json.toBytes(
                        new RunCommand(1, "shop", key, tables.length == 0 ? null : List.of(tables), null, null))));
    }

    List<Order.Assign> take(Class<? extends Task> type) {
        List<Order.Assign> taken = orders.stream()
                .flatMap(order -> order instanceof Order.Assign assign && type.isInstance(assign.task())
                        ? Stream.of(assign)
                        : Stream.empty())
                .toList();
        orders.removeAll(taken);
        return taken;
    }

    Order.Assign answer(Class<? extends Task> type, Result result) {
        List<Order.Assign> taken = take(type);
        assertThat(taken).as(type.getSimpleName()).hasSize(1);
        report(new Report.Reply(taken.get(0).lease(), result));
        return taken.get(0);
    }

    static Result committed(long rows) {
        return new Result.Committed(Outcome.added(rows, 100));
    }

    void copied(Order.Assign read, long rows) {
        int split = ((Task.ReadSplit) read.task()).target().split();
        report(new Report.Reply(
                read.lease(),
                new Result.SplitCopied(rows, new StagedSplit(split, read.lease().attempt(), 1, rows, 100))));
    }

    /** Takes a run as far as its two reads, and returns the lease that holds their snapshot. */
    Order.Assign startReading() {
        command("key");
        answer(Task.CheckDestination.class, new Result.Done());
        answer(Task.ListTables.class, LISTED);
        return planTable();
    }

    Order.Assign planTable() {
        answer(Task.InspectTable.class, NO_TABLE);
        return answer(Task.PlanTable.class, planned(new Relation.Table(TABLE), "snapshot", List.of("a", "b")));
    }

    static Result planned(Relation relation, String snapshot, List<String> splits) {
        TableRead read = new TableRead(
                relation,
                List.of(new SourceColumn("id", "int", ColumnType.Scalar.INTEGER, true, null)),
                null,
                snapshot);
        return new Result.Planned(
                new ReadPlan(read, splits, null, RowIdentity.NONE, "", null, null, null, List.of(), null, 0));
    }

    <T extends StatusEvent> T last(Class<T> type) {
        return events.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    Status runStatus() {
        return last(StatusEvent.RunChanged.class).status();
    }
}
