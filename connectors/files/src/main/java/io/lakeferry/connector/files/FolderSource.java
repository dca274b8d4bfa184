package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.delta.DeltaTable;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.FileChangedException;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.StoreUnreachableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;

/** A folder as a source: its tables are its Delta tables, and a path selects files. */
final class FolderSource implements Source {
    interface Action<T> {
        T run() throws IOException;
    }

    private final Store store;
    private final Folder root;

    FolderSource(Store store) {
        this.store = store;
        this.root = new Folder(store);
    }

    @Override
    public Catalogue catalogue(Cancellation cancellation) {
        return catalogue(
                List.of(
                        NamePattern.parse("*.*").orElseThrow(),
                        NamePattern.parse("*").orElseThrow()),
                cancellation);
    }

    /** Each folder that is looked into takes a request, so only those are that a pattern could select. */
    @Override
    public Catalogue catalogue(List<NamePattern> patterns, Cancellation cancellation) {
        return explained(() -> {
            if (!root.isFolder("")) {
                throw ErrorCode.SOURCE_REFUSED.exception(
                        "there is no folder " + root,
                        "Give the folder as the url, and a file in it as a table's path.");
            }
            List<TableName> candidates = new ArrayList<>();
            for (String outer : patterns.isEmpty() ? List.<String>of() : subfolders("")) {
                cancellation.throwIfCancelled();
                candidates.add(new TableName(null, outer));
                if (patterns.stream()
                        .anyMatch(pattern ->
                                pattern.schema() != null && pattern.schema().matches(outer))) {
                    subfolders(DeltaTable.pathOf(new TableName(null, outer)))
                            .forEach(inner -> candidates.add(new TableName(outer, inner)));
                }
            }
            List<TableName> tables = new ArrayList<>();
            for (TableName table : new Catalogue(candidates, List.of(), List.of())
                    .narrowedTo(patterns)
                    .tables()) {
                cancellation.throwIfCancelled();
                if (DeltaTable.isIn(folderOf(table))) {
                    tables.add(table);
                }
            }
            return new Catalogue(tables, List.of(), List.of());
        });
    }

    /** By the names of the tables or schemas that they would hold. */
    private List<String> subfolders(String path) throws IOException {
        return root.list(path).stream()
                .filter(entry ->
                        entry.kind() != Entry.Kind.FILE && !entry.name().matches("(?s)[._].*"))
                .map(entry -> FileSet.unescape(entry.name()))
                .toList();
    }

    private Folder folderOf(TableName table) {
        return root.child(DeltaTable.pathOf(table));
    }

    @Override
    public Planned plan(ReadRequest request, int readers, Cancellation cancellation) {
        request.settings().requireFitForFiles("");
        if (request.relation() instanceof Relation.Query) {
            throw ErrorCode.INVALID_JOB.exception(
                    "a folder cannot run a query", "Use 'path' for files, or 'from' for a Delta table.");
        }
        return new Planned(
                explained(() -> request.relation() instanceof Relation.Table table
                        ? new DeltaReading(folderOf(table.name())).plan(request, readers)
                        : new FilePlanner(root, request, cancellation).plan(readers)),
                () -> {});
    }

    @Override
    public long read(TableRead read, String split, RowSink sink, Cancellation cancellation) {
        return explained(() -> read.relation() instanceof Relation.Table table
                ? new DeltaReading(folderOf(table.name())).read(read, split, sink, cancellation)
                : readParts(read, Part.unpack(split), sink, cancellation));
    }

    private long readParts(TableRead read, List<Part> parts, RowSink sink, Cancellation cancellation)
            throws IOException {
        FileTable table = FileTable.of(
                root,
                (Relation.Files) read.relation(),
                parts.isEmpty() ? "" : parts.get(0).path());
        long rows = 0;
        for (Part part : parts) {
            try {
                SourceFile file = part.find(root);
                rows += table.read(read, file, part, sink, cancellation);
                part.find(root);
            } catch (IOException | RuntimeException e) {
                // A change of the file explains any other failure.
                part.find(root);
                throw e;
            }
        }
        return rows;
    }

    private <T> T explained(Action<T> action) {
        try {
            return action.run();
        } catch (IOException | UncheckedIOException e) {
            IOException failure = e instanceof UncheckedIOException unchecked
                    ? requireNonNull(unchecked.getCause())
                    : (IOException) e;
            if (StoreUnreachableException.behind(e).isPresent()) {
                throw ErrorCode.SOURCE_UNREACHABLE.exception(
                        "cannot reach " + root + ": " + failure.getMessage(), "Check the url and the network.");
            }
            if (failure instanceof FileChangedException) {
                throw ErrorCode.SNAPSHOT_LOST.exception(
                        FileErrors.reason(failure),
                        "Have files written under a name that the path does not select, and then renamed.");
            }
            String place = failure instanceof FileSystemException named && named.getReason() == null
                    ? named.getFile()
                    : root.toString();
            throw ErrorCode.SOURCE_REFUSED.exception(
                    "cannot read " + place + ": " + FileErrors.reason(failure), "Check the path and its permissions.");
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
