package io.lakeferry.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A folder on a local disk, which need not exist yet. */
final class LocalStore implements Store {
    private final Path root;
    private final Stores.Links links;

    LocalStore(Path root, Stores.Links links) {
        this.root = root;
        this.links = links;
    }

    /** By way of a URI, so that names are UTF-8 on disk whatever the locale of the process. */
    private Path resolve(String path) {
        if (isAscii(path)) {
            return root.resolve(path);
        }
        return Path.of(URI.create(root.toUri().toString().replaceFirst("/$", "") + "/" + StoreUrl.escape(path)));
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(character -> character < 0x80);
    }

    private static String name(Path file) {
        String name = String.valueOf(file.getFileName());
        return isAscii(name) ? name : file.toUri().getPath().replaceFirst("(?s).*/([^/]+)/?", "$1");
    }

    private Path file(String path) throws IOException {
        Path file = resolve(path);
        if (links == Stores.Links.WITHIN_ROOT && !staysInside(root, file)) {
            throw Folder.outside("the target of a link in " + path);
        }
        return file;
    }

    /** With the links followed that are on its way. Neither needs to exist. */
    static boolean staysInside(Path folder, Path below) throws IOException {
        if (!Files.exists(folder)) {
            return true;
        }
        Path existing = below;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return existing.toRealPath().startsWith(folder.toRealPath());
    }

    @Override
    public String locate(String path) {
        return path.isEmpty() ? root.toString() : root.toString().replaceFirst("/?$", "/") + path;
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        return entry(file(path)).filter(entry -> entry.kind() == Entry.Kind.FILE);
    }

    /** Empty also for a pipe or a device, which could not be read twice. */
    private static Optional<Entry> entry(Path file, LinkOption... options) throws IOException {
        BasicFileAttributes found;
        try {
            found = Files.readAttributes(file, BasicFileAttributes.class, options);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
        Entry.Kind kind =
                found.isSymbolicLink() ? Entry.Kind.LINK : found.isDirectory() ? Entry.Kind.FOLDER : Entry.Kind.FILE;
        Instant modified = found.lastModifiedTime().toInstant();
        return found.isOther()
                ? Optional.empty()
                : Optional.of(new Entry(name(file), kind, found.size(), modified, modified + " " + found.fileKey()));
    }

    @Override
    public boolean isFolder(String path) throws IOException {
        return Files.isDirectory(file(path));
    }

    @Override
    public List<Entry> list(String path) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(file(path))) {
            for (Path file : files) {
                entry(file, LinkOption.NOFOLLOW_LINKS).ifPresent(entries::add);
            }
        } catch (NoSuchFileException e) {
            return List.of();
        }
        return entries;
    }

    @Override
    public SeekableByteChannel open(String path, Entry found, Access access) throws IOException {
        return FileChannel.open(file(path));
    }

    @Override
    public Upload upload(String path, Mode mode, String scratch) throws IOException {
        return new LocalUpload(file(path), mode, file(mode == Mode.PRIVATE ? path : scratch));
    }

    @Override
    public void delete(String path) throws IOException {
        Files.deleteIfExists(file(path));
    }

    @Override
    public void deleteFolder(String path) throws IOException {
        try {
            if (Files.isDirectory(file(path), LinkOption.NOFOLLOW_LINKS)) {
                delete(path);
            }
        } catch (DirectoryNotEmptyException ignored) {
            // It stays.
        }
    }

    /** In the nearest folder that exists; permission bits do not tell the whole truth. */
    @Override
    public void probe() throws IOException {
        Path existing = root;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing)) {
            throw new FileSystemException(root.toString(), null, existing + " is not a folder");
        }
        Path file = Files.createTempFile(existing, ".lakeferry-", ".probe");
        try {
            Files.delete(Files.createLink(file.resolveSibling(file.getFileName() + ".link"), file));
        } catch (IOException e) {
            throw new FileSystemException(
                    root.toString(), null, "its file system has no hard links, which safe commits need");
        } finally {
            Files.delete(file);
        }
    }

    @Override
    public void close() {}
}
