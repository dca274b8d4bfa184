package io.lakeferry.storage;

import java.time.Duration;
import java.time.Instant;

/**
 * A file or folder.
 *
 * @param name the last part of its path
 * @param version changes when the file does; its form is the store's own
 */
public record Entry(String name, Kind kind, long size, Instant modified, String version) {
    public enum Kind {
        FILE,
        FOLDER,
        /** Only in a listing, on a local disk. Finding or listing it tells what it leads to. */
        LINK
    }

    public static Entry folder(String name) {
        return new Entry(name, Kind.FOLDER, 0, Instant.EPOCH, "");
    }

    /** Whether this is a temporary file whose writer must have died. */
    public boolean isAbandoned() {
        return name.startsWith(Folder.TEMPORARY_PREFIX) && isOlderThan(Duration.ofHours(1));
    }

    public boolean isOlderThan(Duration age) {
        return modified.isBefore(Instant.now().minus(age));
    }
}
