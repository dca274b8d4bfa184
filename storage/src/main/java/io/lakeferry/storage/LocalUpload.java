package io.lakeferry.storage;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A hard link is the one local operation that fails if a name is taken; a rename would replace a rival's file. */
final class LocalUpload extends Upload {
    private final Path target;
    private final Store.Mode mode;
    private final Path written;
    private final FileChannel file;
    private final OutputStream buffered;
    private boolean completed;

    LocalUpload(Path target, Store.Mode mode, Path written) throws IOException {
        this.target = target;
        this.mode = mode;
        this.written = written;
        createFolders(requireNonNull(written.getParent()));
        this.file = FileChannel.open(written, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        this.buffered = new BufferedOutputStream(Channels.newOutputStream(file));
    }

    private static void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = requireNonNull(folder.getParent());
            createFolders(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
            entries.force(true);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        buffered.write(bytes, offset, length);
    }

    @Override
    public void complete() throws IOException {
        buffered.flush();
        file.force(false);
        file.close();
        Path parent = requireNonNull(target.getParent());
        createFolders(parent);
        switch (mode) {
            case IF_ABSENT -> Files.createLink(target, written);
            case REPLACE -> Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
            case PRIVATE -> {}
        }
        sync(parent);
        completed = true;
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (!completed || mode == Store.Mode.IF_ABSENT) {
            Files.deleteIfExists(written);
        }
    }
}
