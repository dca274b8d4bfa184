package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.plan.ColumnMapping;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.ValueSpelling;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Connects a source to a destination in this JVM, with the steps that the services take. */
public record DirectCopy(Source source, Destination destination) {
    public record Staged(Load load, List<StagedSplit> splits) {}

    public static Destination delta(Path folder) {
        return DestinationConnector.find(new Endpoint("destination", folder.toString(), null, null, "/"));
    }

    public Staged stage(Relation from, TableName to, TableSettings settings) {
        TableState state = destination.inspect(to);
        state.requireWritableBy("job", settings);
        try (Source.Planned planned = source.plan(from, 4, new Cancellation())) {
            ReadPlan plan = planned.plan();
            List<Column> columns = ColumnMapping.of(plan.read().columns(), state, settings.write())
                    .columns();
            Load load = Load.startingFrom(state, "job", UUID.randomUUID().toString(), to, settings, columns);
            return new Staged(
                    load,
                    IntStream.range(0, plan.splits().size())
                            .mapToObj(split -> stageSplit(plan, load, split, 1))
                            .toList());
        }
    }

    public StagedSplit stageSplit(ReadPlan plan, Load load, int split, int attempt) {
        try (Staging staging = destination.stage(load, split, attempt);
                BatchWriter writer = new BatchWriter(load.columns(), 256 << 20, staging, rows -> {})) {
            long rows = source.read(plan.read(), plan.splits().get(split), writer, new Cancellation());
            writer.finish();
            StagedSplit staged = staging.finish();
            assertThat(staged.rows()).isEqualTo(rows);
            return staged;
        }
    }

    public long commit(Staged staged) {
        return destination.commit(staged.load(), staged.splits());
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
