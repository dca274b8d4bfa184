package io.lakeferry.connector.delta;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The immutable file that a commit's token names. This is a stored format: see docs/delta.md before changing it.
 *
 * @param tableId the Delta table that it was written for; a clone has another
 * @param baseVersion the version that the load started from; its commit is a later one
 * @param holdsForeignRows whether rows of other writers were in the table then, and stayed
 * @param tokens the latest tokens of the table in order, ending with this commit's. 0 stands for "no table yet"
 */
record PositionFile(
        int format,
        String job,
        String runId,
        Instant committedAt,
        String tableId,
        long baseVersion,
        WriteMode write,
        boolean holdsForeignRows,
        List<Long> tokens) {
    static final int FORMAT = 1;
    static final int KEPT_TOKENS = 64;
    static final Pattern NAME = Pattern.compile("position-(\\d{1,18})\\.json");

    static String name(long token) {
        return Folder.OWN + "/position-" + token + ".json";
    }

    static Optional<PositionFile> read(Folder folder, long token) throws IOException {
        try {
            PositionFile position = Json.parse(Files.readAllBytes(folder.path(name(token))), PositionFile.class);
            if (position.format() != FORMAT) {
                throw ErrorCode.TABLE_UNSUPPORTED.exception(
                        "the table's position has format " + position.format() + ", which this release does not know",
                        "Use the release of Lakeferry that wrote it.");
            }
            return Optional.of(position);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    long token() {
        return tokens.get(tokens.size() - 1);
    }

    void write(Folder folder) throws IOException {
        try {
            folder.publish(name(token()), Json.toBytes(this), false);
        } catch (FileAlreadyExistsException ignored) {
            // An earlier attempt at this commit wrote it.
        }
    }
}
