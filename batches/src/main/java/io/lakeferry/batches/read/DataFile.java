package io.lakeferry.batches.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table or of a batch.
 *
 * @param fixed the columns that have one value throughout and are not in the file, by their folded names
 * @param byId whether its columns are found by their ids, and not by their stored names
 * @param content if the file is in memory or in a store; its path is then only a name
 */
public record DataFile(
        Path path,
        Map<String, Optional<Object>> fixed,
        boolean byId,
        @Nullable Content content) {
    public interface Content {
        SeekableByteChannel open() throws IOException;
    }

    public static DataFile of(Path path) {
        return new DataFile(path, Map.of(), false, null);
    }

    public static DataFile inMemory(ByteBuffer content) {
        return new DataFile(Path.of("batch"), Map.of(), false, () -> new MemoryChannel(content.slice()));
    }

    SeekableByteChannel open() throws IOException {
        return content == null ? FileChannel.open(path) : content.open();
    }
}
