package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.read.View;
import io.lakeferry.connector.delta.DeltaTable;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.storage.FileChangedException;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one version of a Delta table: all of it, or the files that were added since the last run. */
final class DeltaReading {
    /** @param after the version that the destination has, or null for all files */
    private record Versions(
            String table, long version, @Nullable Long after) {}

    private final Folder folder;

    DeltaReading(Folder folder) {
        this.folder = folder;
    }

    ReadPlan plan(ReadRequest request, int readers) throws IOException {
        DeltaTable table = DeltaTable.read(folder, null)
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.exception(
                        "there is no Delta table in " + folder,
                        "Check the name and the url. Plain files are named with 'path', not with 'from'."));
        TableSettings settings = request.settings();
        Selection selection = FilePlanner.select(
                table.columns().stream().map(DeltaReading::column).toList(), settings);
        String fingerprint = Json.digest(List.of(table.id(), new TreeSet<>(settings.key())));
        Start.InFiles start = Start.InFiles.of(request.start());
        Long after = start.read(fingerprint)
                .filter(read -> read.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .orElse(null);
        if (after != null && after == table.version() && !start.acceptsChanges()) {
            return ReadPlan.idle(request.relation(), fingerprint, List.of());
        }
        List<String> notes = List.of();
        Optional<List<DeltaTable.File>> added = after == null ? Optional.empty() : table.addedAfter(after);
        if (after != null && (added.isEmpty() || isAnyVacuumed(added.get()))) {
            String cause =
                    "since version " + after + " the source has changed or deleted rows, or cleaned up what it added";
            if (!settings.write().isKeyed()) {
                throw ErrorCode.POSITION_INVALID.exception(
                        cause, "Use 'write: merge', or reload the table with 'lakeferry reset' and --discard-rows.");
            }
            notes = List.of(cause + ", so all rows are read and merged");
            after = null;
        }
        List<DeltaTable.File> files = after == null ? table.files() : added.orElseThrow();
        Splits<Integer> splits =
                new Splits<>(files.stream().mapToLong(DeltaTable.File::bytes).sum(), readers);
        IntStream.range(0, files.size())
                .forEach(index -> splits.add(index, files.get(index).bytes()));
        return new ReadPlan(
                new TableRead(
                        request.relation(),
                        selection.columns(),
                        Json.toText(new Versions(table.id(), table.version(), after)),
                        null),
                splits.spell(indexes ->
                        indexes.isEmpty() ? "0-0" : indexes.get(0) + "-" + (indexes.get(0) + indexes.size())),
                null,
                FilePlanner.identity(selection, null),
                fingerprint,
                null,
                folder.toString(),
                null,
                notes,
                settings.read() == ReadMode.NEW_FILES
                        ? new FilePosition(
                                Long.toString(table.version()),
                                "version " + table.version() + " of the source",
                                Map.of())
                        : null,
                files.size());
    }

    private boolean isAnyVacuumed(List<DeltaTable.File> files) throws IOException {
        for (DeltaTable.File file : files) {
            if (folder.find(file.name()).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static SourceColumn column(Column column) {
        String name = column.type().typeName();
        return new SourceColumn(
                column.name(), name, name.startsWith("char(") ? ColumnType.Scalar.STRING : column.type(), false, null);
    }

    /** @param split a range of indexes into the files, which every reader finds in the same order */
    long read(TableRead read, String split, RowSink sink, Cancellation cancellation) throws IOException {
        Versions versions = Json.parse(requireNonNull(read.condition()), Versions.class);
        Supplier<FileChangedException> replaced = () -> new FileChangedException(folder.toString());
        DeltaTable table = DeltaTable.read(folder, versions.version())
                .filter(found -> found.id().equals(versions.table()))
                .orElseThrow(replaced);
        List<DeltaTable.File> files = versions.after() == null
                ? table.files()
                : table.addedAfter(versions.after()).orElseThrow(replaced);
        View view = View.of(read.columns().stream()
                .map(column -> Column.find(table.columns(), column.name())
                        .orElseThrow()
                        .withType(column.type()))
                .toList());
        int dash = split.indexOf('-');
        long rows = 0;
        for (DeltaTable.File file : files.subList(
                Integer.parseInt(split.substring(0, dash)), Integer.parseInt(split.substring(dash + 1)))) {
            rows += new ParquetRows(file.name(), view, sink, Set.of()).copy(file.data(), file.rows(), cancellation);
        }
        return rows;
    }
}
