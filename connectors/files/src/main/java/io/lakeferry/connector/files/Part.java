package io.lakeferry.connector.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.lakeferry.core.Json;
import io.lakeferry.storage.FileChangedException;
import io.lakeferry.storage.Folder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A piece of a file that can be read alone.
 *
 * @param start a byte of a text file, or a row of a Parquet file
 * @param end the one after the last, or {@link #REST}
 * @param line of a text file, at the start
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record Part(String path, int stamp, long start, long end, long line) {
    static final long REST = -1;

    /** @throws FileChangedException unless the file is as it was planned */
    SourceFile find(Folder root) throws IOException {
        return root.find(path)
                .map(entry -> new SourceFile(path, entry))
                .filter(file -> file.stamp() == stamp)
                .orElseThrow(() -> new FileChangedException(path));
    }

    /** A split, compressed, as the names of thousands of files must fit one record. */
    static String pack(List<Part> parts) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream output = new DeflaterOutputStream(Base64.getEncoder().wrap(packed))) {
            output.write(Json.toBytes(parts));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toString(US_ASCII);
    }

    static List<Part> unpack(String split) throws IOException {
        try (InputStream input = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(split)))) {
            return List.of(Json.parse(input.readAllBytes(), Part[].class));
        }
    }
}
