package io.lakeferry.storage;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;

/**
 * The files below one root. Paths are relative to it, with slashes; {@link Folder} checks them, and is what callers use.
 * Safe for use by several threads and processes. A read that follows a write sees it.
 */
public interface Store extends AutoCloseable {
    enum Mode {
        /** The file appears whole, and only if its name is free. Of several writers, one succeeds. */
        IF_ABSENT,
        /** The file appears whole, in place of any other. */
        REPLACE,
        /** For a name that no one else knows yet, under which a part of the file may show. It spares a disk some work. */
        PRIVATE
    }

    /** The path as other programs name it, without credentials. */
    String locate(String path);

    /** Empty for a folder too. */
    Optional<Entry> find(String path) throws IOException;

    boolean isFolder(String path) throws IOException;

    /** What a folder holds directly, in any order; nothing if it does not exist. */
    List<Entry> list(String path) throws IOException;

    /** Reading an object that has been replaced since it was found fails with {@link FileChangedException}. */
    SeekableByteChannel open(String path, Entry found, Access access) throws IOException;

    enum Access {
        SEQUENTIAL,
        RANDOM
    }

    /** @param scratch a free path, for a store that must write elsewhere first */
    Upload upload(String path, Mode mode, String scratch) throws IOException;

    /** A file that is not there is no failure. */
    void delete(String path) throws IOException;

    /** Leaves a folder that holds anything. */
    void deleteFolder(String path) throws IOException;

    /** Fails unless files can be written, and {@link Mode#IF_ABSENT} holds. Leaves nothing behind. */
    void probe() throws IOException;

    @Override
    void close();
}
