package io.lakeferry.batches.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.value.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Some rows of some files, as their positions: at most a bit for each. The bitmaps are never empty, or changed. */
public record RowSet(Map<DataFile, RoaringBitmap> files) {
    public static final RowSet NONE = new RowSet(Map.of());

    private static final int MAX_SHOWN_COLUMNS = 4;

    public RowSet {
        files = new LinkedHashMap<>(files);
        files.values().removeIf(RoaringBitmap::isEmpty);
    }

    /** Every row of files that hold one batch each. */
    public static RowSet ofBatches(List<Path> paths) {
        Map<DataFile, RoaringBitmap> files = new LinkedHashMap<>();
        for (Path path : paths) {
            try {
                files.put(
                        DataFile.of(path),
                        RoaringBitmap.bitmapOfRange(
                                0, ParquetFooter.read(DataFile.of(path)).rows()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new RowSet(files);
    }

    public long size() {
        return files.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    public RoaringBitmap in(DataFile file) {
        return files.getOrDefault(file, new RoaringBitmap());
    }

    public List<RowSet> byFile() {
        return files.entrySet().stream()
                .map(file -> new RowSet(Map.ofEntries(file)))
                .toList();
    }

    public RowSet plus(RowSet other) {
        Map<DataFile, RoaringBitmap> both = new LinkedHashMap<>(files);
        other.files.forEach((file, rows) -> both.merge(file, rows, (left, right) -> RoaringBitmap.or(left, right)));
        return new RowSet(both);
    }

    public RowSet minus(RowSet other) {
        Map<DataFile, RoaringBitmap> rest = new LinkedHashMap<>(files);
        other.files.forEach(
                (file, rows) -> rest.computeIfPresent(file, (same, own) -> RoaringBitmap.andNot(own, rows)));
        return new RowSet(rest);
    }

    /** Reads one file after another. */
    public void read(View view, Consumer<RowReader> step) {
        files.forEach((file, rows) -> RowReader.read(file, rows, view, step));
    }

    /** The rows whose value in a column passes a test. */
    public RowSet where(Column column, Predicate<@Nullable Object> test) {
        Map<DataFile, RoaringBitmap> passed = new LinkedHashMap<>();
        files.keySet().forEach(file -> passed.put(file, new RoaringBitmap()));
        Parallel.forEach(
                files.keySet(),
                file -> RowReader.read(file, in(file), View.of(List.of(column)), step -> {
                    RoaringBitmap rows = requireNonNull(passed.get(file));
                    List<@Nullable Object> values = step.values(0);
                    for (int row = 0; row < step.count(); row++) {
                        if (test.test(values.get(row))) {
                            rows.add(step.positions()[row]);
                        }
                    }
                }));
        return new RowSet(passed);
    }

    /** Names the first few rows by their values in some columns. */
    public List<String> describe(List<Column> columns, int maxRows) {
        List<Column> shown = columns.subList(0, Math.min(columns.size(), MAX_SHOWN_COLUMNS));
        List<String> texts = new ArrayList<>();
        for (Iterator<DataFile> rest = files.keySet().iterator(); rest.hasNext() && texts.size() < maxRows; ) {
            DataFile file = rest.next();
            RowReader.read(file, in(file).limit(maxRows - texts.size()), View.of(shown), step -> {
                List<List<@Nullable Object>> values =
                        IntStream.range(0, shown.size()).mapToObj(step::values).toList();
                IntStream.range(0, step.count())
                        .forEach(row -> texts.add(IntStream.range(0, shown.size())
                                .mapToObj(column -> shown.get(column).name() + " = "
                                        + ValueText.shown(values.get(column).get(row)))
                                .collect(joining(", "))));
            });
        }
        return texts;
    }
}
