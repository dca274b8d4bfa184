package io.lakeferry.connector.files;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files that a table has, as hashes of their paths and their stamps; those that were listed last come last. */
final class SeenFiles {
    private static final int BYTES_PER_FILE = Long.BYTES + Integer.BYTES;

    /** Files that have gone are remembered while there is room, in case they come back. */
    private static final int MAX_REMEMBERED = FileSet.MAX_FILES;

    private final Map<Long, Integer> stamps = new LinkedHashMap<>();

    SeenFiles(String stored) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(stored));
        while (bytes.hasRemaining()) {
            stamps.put(bytes.getLong(), bytes.getInt());
        }
    }

    boolean isNew(SourceFile file) {
        return !stamps.containsKey(SourceFile.hash(file.path()));
    }

    boolean hasChanged(SourceFile file) {
        return stamps.getOrDefault(SourceFile.hash(file.path()), file.stamp()) != file.stamp();
    }

    /** The stored form, once these files are in the table too. */
    String with(List<SourceFile> files) {
        Map<Long, Integer> all = new LinkedHashMap<>(stamps);
        for (SourceFile file : files) {
            long path = SourceFile.hash(file.path());
            all.remove(path);
            all.put(path, file.stamp());
        }
        int kept = Math.min(all.size(), MAX_REMEMBERED);
        ByteBuffer bytes = ByteBuffer.allocate(kept * BYTES_PER_FILE);
        all.entrySet().stream()
                .skip(all.size() - kept)
                .forEach(file -> bytes.putLong(file.getKey()).putInt(file.getValue()));
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
