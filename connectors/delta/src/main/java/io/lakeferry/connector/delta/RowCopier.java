package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.batches.match.Scratch;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.RowReader;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies rows into new data files, in the table's columns and partitions. */
final class RowCopier implements Scratch {
    private static final int MAX_PARTITIONS = 10_000;
    /** More partitions than this are first divided into as many groups, in temporary files. */
    private static final int MAX_OPEN_FILES = 16;

    private final NewFiles files;
    private final long fileBytes;
    private final List<Column> partitionColumns;
    private final List<Column> dataColumns;
    /** The data columns, and then the partition columns. */
    private final List<Column> allColumns;

    RowCopier(NewFiles files, TableDefinition definition, long fileBytes) {
        this.files = files;
        this.fileBytes = fileBytes;
        this.partitionColumns = definition.partitionColumns();
        this.dataColumns = definition.columns().stream()
                .filter(column -> !partitionColumns.contains(column) && !(column.type() instanceof ColumnType.Foreign))
                // Other writers' rows are moved as they are; the batch's were checked when they were read.
                .map(column -> new Column(column.name(), column.type(), true, null, column.stored(), null))
                .toList();
        this.allColumns =
                Stream.concat(dataColumns.stream(), partitionColumns.stream()).toList();
    }

    /** One series of files that is being written. */
    private final class Target implements AutoCloseable {
        private final List<Column> columns;
        private final FileOutput output;
        private final BatchWriter writer;

        Target(String subfolder, List<Column> columns, int share) {
            this.columns = columns;
            this.output = files.open(subfolder);
            this.writer = new BatchWriter(columns, fileBytes, output, rows -> {}, share);
        }

        void copy(RowReader step, int[] positions, int count) {
            for (int column = 0; column < columns.size(); column++) {
                step.copy(column, positions, count, writer.column(column));
            }
            writer.endRows(count);
        }

        List<String> finish() {
            writer.finish();
            output.finish();
            return output.names();
        }

        @Override
        public void close() {
            writer.close();
            output.close();
        }
    }

    /**
     * Copies rows that are known to be of one partition.
     *
     * @param fixed values that take the place of the rows' own
     */
    void copy(RowSet rows, Map<String, Optional<Object>> fixed, Map<String, @Nullable String> partition) {
        try (Target target = new Target(PartitionValues.folder(partitionColumns, partition), dataColumns, 1)) {
            rows.read(new View(dataColumns, fixed), step -> target.copy(step, step.positions(), step.count()));
            target.finish().forEach(name -> files.add(name, dataColumns, partition));
        }
    }

    @Override
    public List<Column> tableColumns() {
        return allColumns;
    }

    /** The files are named as the load's, and so go with those that its commit does not take. */
    @Override
    public RowSet write(List<Column> columns, Consumer<BatchWriter> rows) {
        try (Target target = new Target("", columns, 1)) {
            rows.accept(target.writer);
            return files.rows(target.finish());
        }
    }

    /** Copies rows into the partitions that their values name. */
    void distribute(RowSet rows, Map<String, Optional<Object>> fixed) {
        Set<List<@Nullable Object>> partitions = Collections.synchronizedSet(new LinkedHashSet<>());
        Parallel.forEach(
                rows.byFile(),
                some -> some.read(new View(partitionColumns, fixed), step -> {
                    partitions.addAll(new LinkedHashSet<>(partitionsIn(step, 0)));
                    if (partitions.size() > MAX_PARTITIONS) {
                        throw ErrorCode.LIMIT_EXCEEDED.exception(
                                "the rows fall into more than " + MAX_PARTITIONS + " partitions",
                                "Partition by a column with fewer different values, such as a month.");
                    }
                }));
        List<List<@Nullable Object>> all = List.copyOf(partitions);
        all.forEach(values -> PartitionValues.spell(partitionColumns, values));
        Map<List<List<@Nullable Object>>, Queue<String>> groups = new ConcurrentHashMap<>();
        Parallel.forEach(
                rows.byFile(),
                some -> divide(some, fixed, all)
                        .forEach(
                                (group, names) -> groups.computeIfAbsent(group, absent -> new ConcurrentLinkedQueue<>())
                                        .addAll(names)));
        Parallel.forEach(groups.entrySet(), group -> divideFurther(group.getKey(), List.copyOf(group.getValue())));
    }

    private void divideFurther(List<List<@Nullable Object>> partitions, List<String> temporary) {
        Map<List<List<@Nullable Object>>, List<String>> groups = divide(files.rows(temporary), Map.of(), partitions);
        files.delete(temporary);
        groups.forEach(this::divideFurther);
    }

    /** Writes the partitions' own files if they are few; else returns the temporary files of each group of them. */
    private Map<List<List<@Nullable Object>>, List<String>> divide(
            RowSet rows, Map<String, Optional<Object>> fixed, List<List<@Nullable Object>> partitions) {
        boolean few = partitions.size() <= MAX_OPEN_FILES;
        int groupSize = (partitions.size() + MAX_OPEN_FILES - 1) / MAX_OPEN_FILES;
        List<List<List<@Nullable Object>>> groups = new ArrayList<>();
        Map<List<@Nullable Object>, Integer> groupOf = new HashMap<>();
        for (int start = 0; start < partitions.size(); start += groupSize) {
            List<List<@Nullable Object>> group =
                    partitions.subList(start, Math.min(partitions.size(), start + groupSize));
            group.forEach(partition -> groupOf.put(partition, groups.size()));
            groups.add(group);
        }
        List<Target> targets = new ArrayList<>();
        try {
            groups.forEach(group -> targets.add(
                    few
                            ? new Target(
                                    PartitionValues.folder(
                                            partitionColumns, PartitionValues.spell(partitionColumns, group.get(0))),
                                    dataColumns,
                                    groups.size() / 2 + 1)
                            : new Target("", allColumns, MAX_OPEN_FILES)));
            route(rows, fixed, groupOf, targets);
            Map<List<List<@Nullable Object>>, List<String>> temporary = new HashMap<>();
            for (int index = 0; index < groups.size(); index++) {
                List<List<@Nullable Object>> group = groups.get(index);
                List<String> names = targets.get(index).finish();
                if (few) {
                    names.forEach(name ->
                            files.add(name, dataColumns, PartitionValues.spell(partitionColumns, group.get(0))));
                } else {
                    temporary.put(group, names);
                }
            }
            return temporary;
        } finally {
            targets.forEach(Target::close);
        }
    }

    private void route(
            RowSet rows,
            Map<String, Optional<Object>> fixed,
            Map<List<@Nullable Object>, Integer> targetOf,
            List<Target> targets) {
        int[][] positions = new int[targets.size()][RowReader.MAX_STEP_ROWS];
        rows.read(new View(allColumns, fixed), step -> {
            int[] counts = new int[targets.size()];
            List<List<@Nullable Object>> partitions = partitionsIn(step, dataColumns.size());
            for (int row = 0; row < step.count(); row++) {
                int target = requireNonNull(targetOf.get(partitions.get(row)));
                positions[target][counts[target]++] = step.positions()[row];
            }
            for (int target = 0; target < counts.length; target++) {
                targets.get(target).copy(step, positions[target], counts[target]);
            }
        });
    }

    /** The partition of each row of the step, whose partition columns start at {@code first}. */
    private List<List<@Nullable Object>> partitionsIn(RowReader step, int first) {
        List<List<@Nullable Object>> partitions = Stream.<List<@Nullable Object>>generate(
                        () -> new ArrayList<>(partitionColumns.size()))
                .limit(step.count())
                .toList();
        for (int column = 0; column < partitionColumns.size(); column++) {
            List<@Nullable Object> values = step.values(first + column);
            for (int row = 0; row < step.count(); row++) {
                partitions.get(row).add(values.get(row));
            }
        }
        return partitions;
    }
}
