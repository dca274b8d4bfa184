package io.lakeferry.connector.files;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files of one format, as a table. */
interface FileTable {
    /**
     * @param columns those that the files hold themselves
     * @param layout what a reader needs to know besides
     * @param looks see {@link FilePosition#columns}
     */
    record Survey(
            List<SourceColumn> columns,
            @Nullable String layout,
            long rows,
            Map<String, String> looks,
            List<String> notes) {}

    /** Finds the columns, and adds the files' parts to the splits. */
    Survey survey(List<SourceFile> files, ReadRequest request, Splits<Part> splits, Cancellation cancellation)
            throws IOException;

    /** Returns the number of rows. */
    long read(TableRead read, SourceFile file, Part part, RowSink sink, Cancellation cancellation) throws IOException;

    /** @param path of one of the files */
    static FileTable of(Folder root, Relation.Files files, String path) {
        FileSettings.Format format = path.isEmpty() ? FileSettings.Format.CSV : format(files.settings(), path);
        return format == FileSettings.Format.PARQUET
                ? new ParquetTable(root, files.settings())
                : new TextTable(root, files, format);
    }

    static FileSettings.Format format(FileSettings settings, String path) {
        if (settings.format() != null) {
            return settings.format();
        }
        return switch (Column.fold(path).replaceFirst("\\.gz$", "").replaceFirst("(?s).*\\.", "")) {
            case "csv", "tsv", "psv", "txt" -> FileSettings.Format.CSV;
            case "jsonl", "ndjson", "json" -> FileSettings.Format.JSONL;
            case "parquet" -> FileSettings.Format.PARQUET;
            default ->
                throw ErrorCode.INVALID_JOB.exception(
                        "the name " + path + " does not tell its format",
                        "Narrow the path, or add 'format:' with csv, jsonl or parquet.");
        };
    }
}
