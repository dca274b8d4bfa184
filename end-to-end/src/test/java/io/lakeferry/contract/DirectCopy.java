package io.lakeferry.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.batches.change.LogReader;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.plan.RowShaper;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TablePlanner;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.LogPlan;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.ValueSpelling;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Connects a source to a destination in this JVM, with the steps that the services take. */
public record DirectCopy(Source source, Destination destination) {
    public record Staged(Load load, List<StagedSplit> splits, List<String> notes) {
        public long rows() {
            return splits.stream().mapToLong(StagedSplit::rows).sum();
        }
    }

    public static Destination delta(Path folder) {
        return DestinationConnector.find(new Endpoint("destination", folder.toString(), null, null, "/"));
    }

    public Staged stage(Relation from, TableName to, TableSettings settings) {
        return stage(new TableCopy("job", from, to, settings), null, null, () -> {});
    }

    /** An idle read has no splits. */
    public Staged stage(
            TableCopy copy, Start.@Nullable Between repair, @Nullable LogSettings log, Runnable oncePlanned) {
        TablePlanner planner =
                new TablePlanner("job", copy, destination.inspect(copy.to(), copy.settings()), repair, log);
        try (Source.Planned planned = source.plan(planner.request(), 4, new Cancellation())) {
            oncePlanned.run();
            if (planned.plan().isIdle() && planned.plan().splits().isEmpty()) {
                return new Staged(null, List.of(), planned.plan().window().notes());
            }
            if (!(planned.plan().log() instanceof LogPlan.Resuming resuming)) {
                return stage(planner, planned.plan(), null);
            }
            FollowedTable table = new FollowedTable(0, ((Relation.Table) copy.from()).name(), resuming.next());
            try (LogReader reader =
                    new LogReader(source, requireNonNull(log), List.of(table), false, new Cancellation())) {
                assertThat(reader.cut(Set.of(0), null, new Cancellation()).reachedEnd())
                        .isTrue();
                try (Source.Planned round = reader.plan(0, planner.request(), 4, new Cancellation())) {
                    return stage(planner, round.plan(), reader);
                }
            }
        }
    }

    private Staged stage(TablePlanner planner, ReadPlan planned, @Nullable LogReader reader) {
        ReadPlan plan = Json.parse(Json.toBytes(planned), ReadPlan.class);
        TablePlanner.Planned result = planner.load(UUID.randomUUID().toString(), plan, Instant.now());
        Load load = Json.parse(Json.toBytes(result.load()), Load.class);
        return new Staged(
                load,
                load.changes() != null
                        ? List.of(stageSplit(
                                load,
                                0,
                                1,
                                writer ->
                                        requireNonNull(reader).read(0, plan.read(), load, writer, new Cancellation())))
                        : IntStream.range(0, plan.isIdle() ? 0 : plan.splits().size())
                                .mapToObj(split -> stageSplit(plan, load, split, 1))
                                .toList(),
                result.notes());
    }

    public StagedSplit stageSplit(ReadPlan plan, Load load, int split, int attempt) {
        return stageSplit(
                load,
                split,
                attempt,
                writer -> source.read(
                        plan.read(),
                        plan.splits().get(split),
                        new RowShaper(plan.read().columns(), load, writer),
                        new Cancellation()));
    }

    private StagedSplit stageSplit(Load load, int split, int attempt, ToLongFunction<BatchWriter> read) {
        try (Staging staging = destination.stage(load, split, attempt);
                BatchWriter writer = new BatchWriter(load.batchColumns(), 256 << 20, staging, rows -> {})) {
            long rows = read.applyAsLong(writer);
            writer.finish();
            StagedSplit staged = staging.finish();
            assertThat(staged.rows()).isEqualTo(rows);
            return staged;
        }
    }

    public Outcome commit(Staged staged) {
        if (staged.splits().isEmpty()) {
            return Outcome.nothing(0, 0);
        }
        Outcome outcome = destination.commit(staged.load(), staged.splits());
        assertThat(outcome.rowsTaken()).isEqualTo(staged.rows());
        if (!outcome.committed()) {
            destination.abort(staged.load());
        }
        return outcome;
    }

    public Preview copy(Relation from, TableName to, TableSettings settings) {
        commit(stage(from, to, settings));
        return destination.preview(to, 1000).orElseThrow();
    }

    public static List<List<String>> texts(Preview preview) {
        return preview.firstRows().stream()
                .map(row -> row.stream().map(ValueSpelling::of).toList())
                .toList();
    }
}
