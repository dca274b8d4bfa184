package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.batches.read.ParquetColumns;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.batches.read.View;
import io.lakeferry.connector.delta.StoredFile;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.Casts;
import io.lakeferry.core.value.ValueText;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.RoaringBitmap;

/** Parquet files, whose columns are matched by name. */
final class ParquetTable implements FileTable {
    /** @param groups the rows and the bytes of each row group */
    private record Footer(List<ParquetColumns.Field> fields, List<Group> groups) {}

    private record Group(long rows, long bytes) {}

    private final Folder root;
    private final FileSettings settings;

    ParquetTable(Folder root, FileSettings settings) {
        this.root = root;
        this.settings = settings;
    }

    private DataFile data(SourceFile file) {
        return new StoredFile(root, file.path()).data();
    }

    @Override
    public Survey survey(List<SourceFile> files, ReadRequest request, Splits<Part> splits, Cancellation cancellation) {
        if (settings.setsRowsAside()) {
            throw ErrorCode.INVALID_JOB.exception(
                    "badRowsTo applies to CSV and JSON Lines, not to Parquet", "Remove it.");
        }
        Map<SourceFile, Footer> footers = new ConcurrentHashMap<>();
        // Most files have the same columns, which are kept once.
        Map<List<ParquetColumns.Field>, List<ParquetColumns.Field>> schemas = new ConcurrentHashMap<>();
        Parallel.forEach(files, file -> {
            cancellation.throwIfCancelled();
            Footer footer = footer(file);
            footers.put(file, new Footer(schemas.computeIfAbsent(footer.fields(), fields -> fields), footer.groups()));
        });
        Map<String, ParquetColumns.Field> fields = new LinkedHashMap<>();
        long rows = 0;
        for (SourceFile file : files) {
            Footer footer = requireNonNull(footers.get(file));
            footer.fields()
                    .forEach(field -> fields.merge(
                            Column.fold(field.name()), field, (earlier, own) -> wider(earlier, own, file)));
            rows += cut(file, footer.groups(), splits);
        }
        return new Survey(
                fields.values().stream()
                        .map(field -> {
                            ColumnType type = requireNonNullElse(field.type(), ColumnType.Scalar.STRING);
                            return new SourceColumn(field.name(), type.typeName(), type, false, null);
                        })
                        .toList(),
                null,
                rows,
                Map.of(),
                List.of());
    }

    private Footer footer(SourceFile file) {
        try {
            Footer footer = ParquetRows.reading(
                    file.path(),
                    () -> new Footer(
                            ParquetColumns.of(data(file)),
                            ParquetFooter.read(data(file)).rowGroups().stream()
                                    .map(group -> new Group(group.getRowCount(), group.getCompressedSize()))
                                    .toList()));
            requireDistinct(
                    footer.fields().stream().map(ParquetColumns.Field::name).toList(), file.path());
            return footer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void requireDistinct(List<String> names, String place) {
        Set<String> folded = new HashSet<>();
        for (String name : names) {
            if (!folded.add(Column.fold(name))) {
                throw ErrorCode.SCHEMA_MISMATCH
                        .problem(
                                "two columns are named '" + name + "'",
                                "Rename one; letter case does not tell them apart.")
                        .at(place)
                        .exception();
            }
        }
    }

    private static ParquetColumns.Field wider(ParquetColumns.Field earlier, ParquetColumns.Field own, SourceFile file) {
        ColumnType left = earlier.type();
        ColumnType right = own.type();
        if (right == null
                || right.equals(left)
                || (left != null && (left instanceof ColumnType.Foreign || Casts.widens(right, left)))) {
            return earlier;
        }
        if (left == null || right instanceof ColumnType.Foreign || Casts.widens(left, right)) {
            return new ParquetColumns.Field(earlier.name(), right, false);
        }
        throw ErrorCode.SCHEMA_MISMATCH
                .problem(
                        "it is " + right.typeName() + " here, but " + left.typeName() + " in earlier files",
                        "Copy these files as a table of their own.")
                .at(file.path() + ", column " + own.name())
                .exception();
    }

    /** Returns the number of rows. */
    private static long cut(SourceFile file, List<Group> groups, Splits<Part> splits) {
        long start = 0;
        long end = 0;
        long bytes = 0;
        for (int index = 0; index < groups.size(); index++) {
            end += groups.get(index).rows();
            bytes += groups.get(index).bytes();
            if (bytes >= splits.target() || index == groups.size() - 1) {
                splits.add(new Part(file.path(), file.stamp(), start, end, 0), bytes);
                start = end;
                bytes = 0;
            }
        }
        if (end > Integer.MAX_VALUE) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    file.path() + " has more than 2 billion rows", "Have it written as several files.");
        }
        return end;
    }

    @Override
    public long read(TableRead read, SourceFile file, Part part, RowSink sink, Cancellation cancellation)
            throws IOException {
        List<ParquetColumns.Field> fields = ParquetColumns.of(data(file));
        Map<String, Optional<Object>> fixed = file.constants(
                settings, fields.stream().map(ParquetColumns.Field::name).toList());
        fields.stream()
                .filter(field -> field.type() == null)
                .forEach(field -> fixed.put(Column.fold(field.name()), Optional.empty()));
        Set<String> inNanoseconds = fields.stream()
                .filter(ParquetColumns.Field::nanoseconds)
                .map(field -> Column.fold(field.name()))
                .collect(toSet());
        List<Column> columns = read.columns().stream()
                .map(column -> new Column(
                        column.name(),
                        inNanoseconds.contains(Column.fold(column.name())) ? ColumnType.Scalar.LONG : column.type(),
                        true))
                .toList();
        columns.forEach(column -> fixed.computeIfPresent(
                column.foldedName(),
                (name, value) -> value.map(text -> ValueText.parse(column.type(), (String) text))));
        return new ParquetRows(file.path(), new View(columns, fixed), sink, inNanoseconds)
                .copy(data(file), RoaringBitmap.bitmapOfRange(part.start(), part.end()), cancellation);
    }
}
