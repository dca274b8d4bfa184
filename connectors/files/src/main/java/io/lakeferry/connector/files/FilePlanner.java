package io.lakeferry.connector.files;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plans the read of a path: which files, as which columns, and the position that follows. */
final class FilePlanner {
    private static final int MAX_SPLIT_CHARACTERS = 600_000;

    private final Folder root;
    private final ReadRequest request;
    private final TableSettings settings;
    private final Relation.Files relation;
    private final Start.InFiles start;
    private final Cancellation cancellation;
    private final String fingerprint;

    FilePlanner(Folder root, ReadRequest request, Cancellation cancellation) {
        this.root = root;
        this.request = request;
        this.settings = request.settings();
        this.relation = (Relation.Files) request.relation();
        this.start = Start.InFiles.of(request.start());
        this.cancellation = cancellation;
        this.fingerprint = Json.digest(List.of(root.toString(), relation.path(), new TreeSet<>(settings.key())));
    }

    ReadPlan plan(int readers) throws IOException {
        List<SourceFile> all = FileSet.find(root, relation.path(), cancellation);
        SeenFiles seen = new SeenFiles(start.read(fingerprint).orElse(""));
        List<SourceFile> files = all.stream()
                .filter(file -> seen.isNew(file) || isReadAgain(file, seen))
                .toList();
        boolean recordsReset = start.acceptsChanges() && !all.isEmpty();
        if (files.isEmpty() && !recordsReset) {
            if (settings.read() != ReadMode.NEW_FILES || start.verifies()) {
                throw ErrorCode.TABLE_NOT_FOUND.exception(
                        "the path selects no file with content in " + root,
                        "Check the path, which starts at the source's url.");
            }
            return ReadPlan.idle(
                    relation, fingerprint, all.isEmpty() ? List.of("the path selects no file") : List.of());
        }
        // A commit needs columns, even if it has no rows.
        List<SourceFile> surveyed = files.isEmpty() ? all.subList(all.size() - 1, all.size()) : files;
        Splits<Part> splits =
                new Splits<>(surveyed.stream().mapToLong(SourceFile::weight).sum(), readers);
        FileTable.Survey survey = table(surveyed).survey(surveyed, request, splits, cancellation);
        if (settings.read() == ReadMode.NEW_FILES
                && start.last() == null
                && survey.rows() == 0
                && relation.badRowsOf() == null) {
            // A header alone would make every column text for good.
            return ReadPlan.idle(relation, fingerprint, List.of("the files have no rows yet"));
        }
        Selection selection = select(
                relation.badRowsOf() == null ? withPathColumns(survey.columns(), surveyed) : survey.columns(),
                settings);
        String order = settings.write().isKeyed() ? relation.settings().fileColumn() : null;
        return new ReadPlan(
                new TableRead(relation, selection.columns(), survey.layout(), null),
                files.isEmpty() ? List.of(Part.pack(List.of())) : requireFit(splits.spell(Part::pack)),
                files.isEmpty() ? 0 : survey.rows(),
                identity(
                        selection,
                        selection.columns().stream()
                                        .anyMatch(column -> column.name().equals(order))
                                ? order
                                : null),
                fingerprint,
                null,
                root.toString(),
                null,
                survey.notes(),
                new FilePosition(
                        settings.read() == ReadMode.NEW_FILES ? seen.with(all) : null,
                        all.size() + (all.size() == 1 ? " file" : " files"),
                        survey.looks()),
                files.size());
    }

    private boolean isReadAgain(SourceFile file, SeenFiles seen) {
        if (!seen.hasChanged(file)
                || (start.acceptsChanges() && !settings.write().isKeyed())) {
            return false;
        }
        if (!settings.write().isKeyed()) {
            throw ErrorCode.POSITION_INVALID.exception(
                    file.path() + " has changed since it was copied, so appending it could double its rows",
                    "Give new rows a new file name. 'lakeferry reset' with --keep-position passes over the change, and with --discard-rows reloads the table.");
        }
        return true;
    }

    private FileTable table(List<SourceFile> files) {
        String first = files.get(0).path();
        for (SourceFile file : files) {
            if (FileTable.format(relation.settings(), file.path()) != FileTable.format(relation.settings(), first)) {
                throw ErrorCode.INVALID_JOB.exception(
                        first + " and " + file.path() + " are of different formats", "Narrow the path to one of them.");
            }
        }
        return FileTable.of(root, relation, first);
    }

    private List<SourceColumn> withPathColumns(List<SourceColumn> own, List<SourceFile> files) {
        Map<String, SourceColumn> columns = new LinkedHashMap<>();
        own.forEach(column -> columns.put(Column.fold(column.name()), column));
        files.forEach(file -> file.folderColumns()
                .keySet()
                .forEach(name -> columns.putIfAbsent(Column.fold(name), text(name, "folder name"))));
        String fileColumn = relation.settings().fileColumn();
        if (fileColumn != null && columns.put(Column.fold(fileColumn), text(fileColumn, "file name")) != null) {
            throw ErrorCode.INVALID_JOB.exception(
                    "fileColumn names " + fileColumn + ", which the files have too", "Choose another name.");
        }
        return List.copyOf(columns.values());
    }

    static SourceColumn text(String name, String sourceType) {
        return new SourceColumn(name, sourceType, ColumnType.Scalar.STRING, false, null);
    }

    private static List<String> requireFit(List<String> splits) {
        if (splits.stream().mapToLong(String::length).sum() > MAX_SPLIT_CHARACTERS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the names of the files are too many and too long for one run",
                    "Narrow the path, or divide it among several tables.");
        }
        return splits;
    }

    static Selection select(List<SourceColumn> all, TableSettings settings) {
        Selection selection = Selection.of(all, settings);
        for (SourceColumn column : selection.columns()) {
            if (column.type() instanceof ColumnType.Foreign) {
                throw ErrorCode.TABLE_UNSUPPORTED
                        .problem(
                                "its type, " + column.sourceType() + ", cannot be copied",
                                "Leave it out with 'skip: true' under 'columns'.")
                        .at("column " + column.name())
                        .exception();
            }
        }
        return selection;
    }

    static RowIdentity identity(Selection selection, @Nullable String order) {
        return new RowIdentity(selection.key().stream().map(SourceColumn::name).toList(), false, order, Map.of());
    }
}
