package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** A folder on a local disk, which need not exist yet. Names are relative to it, with slashes. */
final class Folder {
    /** Holds Lakeferry's own files. Delta's vacuum leaves folders that start with an underscore alone. */
    static final String OWN = "_lakeferry";

    static final String TEMPORARY_PREFIX = "temporary-";

    private final Path root;

    Folder(Path root) {
        this.root = root;
    }

    /** By way of a URI, so that names are UTF-8 on disk whatever the locale of the process. */
    Path path(String name) {
        if (name.chars().allMatch(character -> character < 0x80)) {
            return root.resolve(name);
        }
        String escaped = URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%2F", "/");
        return Path.of(URI.create(root.toUri().toString().replaceFirst("/$", "") + "/" + escaped));
    }

    Folder child(String name) {
        return new Folder(path(name));
    }

    boolean exists(String name) {
        return Files.exists(path(name));
    }

    /** The names in a subfolder, sorted; none if it does not exist. */
    List<String> list(String subfolder) throws IOException {
        try (Stream<Path> paths = Files.list(path(subfolder))) {
            return paths.map(path -> path.getFileName().toString()).sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Starts a file that does not exist. It is durable once it has been forced and its folder synced. */
    FileChannel create(String name) throws IOException {
        Path path = path(name);
        createFolders(requireNonNull(path.getParent()));
        return FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    private static void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = requireNonNull(folder.getParent());
            createFolders(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    /**
     * Makes a file appear whole and durably. A hard link is the one local operation that fails if the name is taken; a
     * rename would replace a rival's commit.
     *
     * @throws FileAlreadyExistsException if it exists and may not be replaced
     */
    void publish(String name, byte[] content, boolean replace) throws IOException {
        String temporary = OWN + "/" + TEMPORARY_PREFIX + UUID.randomUUID();
        Path target = path(name);
        Path parent = requireNonNull(target.getParent());
        try {
            try (FileChannel file = create(temporary)) {
                Channels.newOutputStream(file).write(content);
                file.force(false);
            }
            createFolders(parent);
            if (replace) {
                Files.move(path(temporary), target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(target, path(temporary));
            }
            sync(parent);
        } finally {
            delete(temporary);
        }
    }

    void syncFolderOf(String name) throws IOException {
        sync(requireNonNull(path(name).getParent()));
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
            entries.force(true);
        }
    }

    boolean delete(String name) throws IOException {
        return Files.deleteIfExists(path(name));
    }

    void deleteAll(Collection<String> names) throws IOException {
        for (String name : names) {
            delete(name);
        }
    }

    /**
     * Deletes the files, here and in the folders of partitions, that pass a test on their own name and their time. Links
     * are not followed.
     */
    void deleteBelow(BiPredicate<String, Instant> isDead) throws IOException {
        Files.walkFileTree(root.toRealPath(), new SimpleFileVisitor<Path>() {
            private boolean atTop = true;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean wanted = atTop || folder.getFileName().toString().contains("=");
                atTop = false;
                return wanted ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (isDead.test(
                        file.getFileName().toString(),
                        attributes.lastModifiedTime().toInstant())) {
                    Files.deleteIfExists(file);
                }
                return FileVisitResult.CONTINUE;
            }

            /** Other loads delete their files meanwhile. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    boolean isOlderThan(String name, Duration age) throws IOException {
        try {
            return Files.getLastModifiedTime(path(name))
                    .toInstant()
                    .isBefore(Instant.now().minus(age));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Tries what a commit needs, in the nearest folder that exists; permission bits do not tell the whole truth. */
    void probe() throws IOException {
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
    public String toString() {
        return root.toString();
    }
}
