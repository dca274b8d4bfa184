package io.lakeferry.connector.delta;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.StoreUrl;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A Parquet file in a store. */
public record StoredFile(Folder folder, String name) implements DataFile.Content {
    @Override
    public SeekableByteChannel open() throws IOException {
        return folder.open(name);
    }

    public DataFile data() {
        return data(Map.of(), false);
    }

    /** The path only names the file in messages. It is escaped, as the locale may allow only ASCII in a path. */
    public DataFile data(Map<String, Optional<Object>> fixed, boolean byId) {
        return new DataFile(Path.of(StoreUrl.escape(name)), fixed, byId, this);
    }
}
