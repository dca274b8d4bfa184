package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The immutable file that a commit's token names. This is a stored format: see docs/delta.md before changing it.
 *
 * @param tableId the Delta table that it was written for; a clone has another
 * @param baseVersion the version that the load started from; its commit is a later one
 * @param replaced whether all earlier rows went, or were given up, under a mode other than overwrite
 * @param holdsForeignRows whether rows of other writers were in the table then, and stayed
 * @param tokens the latest tokens of the table in order, ending with this commit's. 0 stands for "no table yet"
 * @param bookmark absent in format 1
 * @param outcome the answer to a repeated commit; absent in format 1, and after a reset
 */
record PositionFile(
        int format,
        String job,
        String runId,
        Instant committedAt,
        String tableId,
        long baseVersion,
        WriteMode write,
        boolean replaced,
        boolean holdsForeignRows,
        List<Long> tokens,
        Bookmark bookmark,
        @Nullable Outcome outcome) {
    static final int FORMAT = 2;
    static final int KEPT_TOKENS = 64;
    static final Pattern NAME = Pattern.compile("position-(\\d{1,18})\\.json");

    private record Header(int format) {}

    PositionFile {
        bookmark = requireNonNullElse(bookmark, Bookmark.of(write));
    }

    static String name(long token) {
        return Folder.OWN + "/position-" + token + ".json";
    }

    static Optional<PositionFile> read(Folder folder, long token) throws IOException {
        try {
            byte[] json = folder.read(name(token));
            int format = Json.parse(json, Header.class).format();
            if (format < 1 || format > FORMAT) {
                throw ErrorCode.TABLE_UNSUPPORTED.exception(
                        "the table's position has format " + format + ", which this release does not know",
                        "Use the release of Lakeferry that wrote it.");
            }
            return Optional.of(Json.parse(json, PositionFile.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    long token() {
        return tokens.get(tokens.size() - 1);
    }

    boolean keptRows() {
        return write != WriteMode.OVERWRITE && !replaced;
    }

    void write(Folder folder) throws IOException {
        try {
            folder.create(name(token()), Json.toBytes(this));
        } catch (FileAlreadyExistsException ignored) {
            // An earlier attempt at this commit wrote it.
        }
    }
}
