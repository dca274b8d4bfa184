package io.lakeferry.storage;

import java.nio.file.FileSystemException;

/** A file is no longer the one that was found. */
public final class FileChangedException extends FileSystemException {
    private static final long serialVersionUID = 1;

    public FileChangedException(String path) {
        super(path, null, path + " changed while it was read");
    }
}
