package io.lakeferry.core.plan;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import java.util.List;

/** What a source of files is told of the table that they go to. */
final class FileStarts {
    private FileStarts() {}

    static Start ofLoad(TableSettings settings, TableState state) {
        Bookmark last = state.bookmark();
        boolean replaces = settings.write() == WriteMode.OVERWRITE || state.reset() == Reset.REPLACE;
        boolean incremental = settings.read() == ReadMode.NEW_FILES && !replaces && state.reset() != Reset.KEEP_ROWS;
        if (incremental && last != null && last.files() != null && last.hasPosition()) {
            return new Start.InFiles(
                    last.files(), last.reset() == null ? last.fingerprint() : null, textColumns(state), false);
        }
        if (incremental && !state.empty() && settings.write() == WriteMode.APPEND) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table has rows, but no record of the files that they came from",
                    "Run 'lakeferry reset' with --discard-rows to replace them or with --keep-rows to add all files to them, or choose another 'to'.");
        }
        // A database's table keeps its columns, also when its rows are replaced.
        return replaces && state.sql() == null ? Start.InFiles.of(new Start.Everything()) : allFiles(state, false);
    }

    static Start ofVerification(TableState state) {
        return allFiles(state, true);
    }

    private static Start allFiles(TableState state, boolean verifies) {
        FilePosition last = state.bookmark() == null ? null : state.bookmark().files();
        return new Start.InFiles(
                last == null ? null : new FilePosition(null, last.summary(), last.columns()),
                null,
                textColumns(state),
                verifies);
    }

    private static List<String> textColumns(TableState state) {
        return state.columns().stream()
                .filter(column -> column.valueMeaning() == ColumnType.Scalar.STRING
                        && (column.sql() == null || column.sqlType().isVerbatim()))
                .map(Column::name)
                .toList();
    }
}
