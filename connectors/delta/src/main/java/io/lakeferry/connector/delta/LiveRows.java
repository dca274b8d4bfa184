package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.match.Sought;
import io.lakeferry.batches.match.TableRows;
import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.batches.read.ValueRange;
import io.lakeferry.batches.read.View;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.JavaValues;
import io.lakeferry.core.value.ValueText;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of a table's live files, less those that deletion vectors hide. */
final class LiveRows implements TableRows {
    private final CurrentTable table;
    private final Map<DataFile, LiveFile> files = new LinkedHashMap<>();
    private final Map<DataFile, RoaringBitmap> deleted = new ConcurrentHashMap<>();

    /** @param definition the table's, in which columns may have been widened */
    LiveRows(CurrentTable table, TableDefinition definition) throws IOException {
        this.table = table;
        List<Column> partitionColumns = definition.partitionColumns();
        // Oldest first, so that rows which are copied together stay in their order.
        table.files().stream()
                .sorted(Comparator.comparingLong(file -> file.status().getModificationTime()))
                .forEach(file -> files.put(
                        new StoredFile(table.folder(), file.name())
                                .data(
                                        PartitionValues.parse(partitionColumns, file.partitionValues()),
                                        definition.mapsColumnsById()),
                        file));
    }

    Map<DataFile, LiveFile> files() {
        return files;
    }

    LiveFile entry(DataFile file) {
        return requireNonNull(files.get(file));
    }

    RoaringBitmap deleted(DataFile file) {
        return deleted.computeIfAbsent(file, absent -> table.log().deletedRows(entry(file)));
    }

    /** All that the file still contributes to the table. */
    RoaringBitmap rows(DataFile file) {
        return rows(file, List.of());
    }

    @Override
    public RowSet candidates(List<Sought> sought) {
        Map<DataFile, RoaringBitmap> found = new LinkedHashMap<>();
        files.forEach((file, entry) -> {
            FileStatistics statistics = FileStatistics.parse(entry.statistics());
            if (sought.stream().allMatch(values -> {
                Optional<Object> partition = file.fixed().get(values.column().foldedName());
                return values.mayBeIn(
                        partition == null
                                ? statistics.range(values.column(), entry.isOwn())
                                : ValueRange.only(partition.orElse(null)));
            })) {
                found.put(file, new RoaringBitmap());
            }
        });
        Parallel.forEach(found.entrySet(), file -> file.getValue().or(rows(file.getKey(), sought)));
        return new RowSet(found);
    }

    private RoaringBitmap rows(DataFile file, List<Sought> sought) {
        ParquetFooter footer = DeltaDestination.explained(table.folder(), () -> ParquetFooter.read(file));
        RoaringBitmap rows = new RoaringBitmap();
        long start = 0;
        for (BlockMetaData group : footer.rowGroups()) {
            if (sought.stream().allMatch(values -> values.mayBeIn(footer.range(values.column(), List.of(group))))) {
                rows.add(start, start + group.getRowCount());
            }
            start += group.getRowCount();
        }
        rows.andNot(deleted(file));
        return rows;
    }

    /** The text of a column's highest value, leaving out times that are still to come. */
    @Nullable
    String highest(Column column) {
        Object limit = column.type() == Scalar.DATE
                ? LocalDate.now(ZoneOffset.UTC)
                : column.type().isTimestamp() ? Instant.now() : null;
        List<Object> highest = new ArrayList<>();
        candidates(List.of())
                .read(
                        View.of(List.of(column)),
                        step -> step.values(0).stream()
                                .filter(value ->
                                        value != null && (limit == null || JavaValues.compare(value, limit) <= 0))
                                .max(JavaValues::compare)
                                .ifPresent(highest::add));
        return highest.stream()
                .max(JavaValues::compare)
                .map(value -> ValueText.of(column.type(), value))
                .orElse(null);
    }
}
