package io.lakeferry.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of a store, which need not exist yet. No name leads out of the store's root. */
public final class Folder {
    /** Holds Lakeferry's own files. Delta's vacuum leaves folders that start with an underscore alone. */
    public static final String OWN = "_lakeferry";

    static final String TEMPORARY_PREFIX = "temporary-";

    private final Store store;
    private final String prefix;

    public Folder(Store store) {
        this(store, "");
    }

    private Folder(Store store, String prefix) {
        this.store = store;
        this.prefix = prefix;
    }

    /** @param name relative to this folder, with slashes; or as {@link #toString} spells a place below the root */
    private String path(String name) throws FileSystemException {
        String root = store.locate("").replaceFirst("/?$", "/");
        boolean absolute = name.startsWith("/") || name.contains(":/");
        String path = absolute && name.startsWith(root) ? name.substring(root.length()) : join(prefix, name);
        if ((absolute && !name.startsWith(root)) || ("/" + path + "/").contains("/../")) {
            throw outside(name);
        }
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }

    static FileSystemException outside(String name) {
        return new FileSystemException(name, null, name + " lies outside the folder that the url names");
    }

    public static String join(String folder, String name) {
        return folder.isEmpty() || name.isEmpty() ? folder + name : folder + "/" + name;
    }

    public Folder child(String name) {
        return new Folder(store, join(prefix, name));
    }

    public Optional<Entry> find(String name) throws IOException {
        return store.find(path(name));
    }

    /** @throws NoSuchFileException unless it is a file */
    public Entry require(String name) throws IOException {
        return find(name).orElseThrow(() -> new NoSuchFileException(name));
    }

    public boolean isFolder(String name) throws IOException {
        return store.isFolder(path(name));
    }

    /** What a subfolder holds, by name; nothing if it does not exist. */
    public List<Entry> list(String subfolder) throws IOException {
        return store.list(path(subfolder)).stream()
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    public List<String> names(String subfolder) throws IOException {
        return list(subfolder).stream().map(Entry::name).toList();
    }

    public SeekableByteChannel open(String name) throws IOException {
        return store.open(path(name), require(name), Store.Access.RANDOM);
    }

    public InputStream stream(String name) throws IOException {
        return stream(name, require(name), 0);
    }

    public InputStream stream(String name, Entry found, long offset) throws IOException {
        return Channels.newInputStream(
                store.open(path(name), found, Store.Access.SEQUENTIAL).position(offset));
    }

    public byte[] read(String name) throws IOException {
        try (InputStream file = stream(name)) {
            return file.readAllBytes();
        }
    }

    /** The stream is to be closed. */
    public Stream<String> lines(String name) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(stream(name), UTF_8));
        return reader.lines().onClose(() -> {
            try {
                reader.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    public Upload upload(String name, Store.Mode mode) throws IOException {
        return store.upload(path(name), mode, path(OWN + "/" + TEMPORARY_PREFIX + UUID.randomUUID()));
    }

    public void replace(String name, byte[] content) throws IOException {
        put(name, content, Store.Mode.REPLACE);
    }

    /**
     * Creates a file unless its name is taken. An answer may have been lost, so what the name holds settles the outcome.
     *
     * @throws FileAlreadyExistsException if the name holds other bytes
     * @throws StoreUnreachableException if the file is not known to be there, and may yet appear
     */
    public void create(String name, byte[] content) throws IOException {
        try {
            put(name, content, Store.Mode.IF_ABSENT);
        } catch (FileAlreadyExistsException | StoreUnreachableException e) {
            if (find(name).isEmpty()) {
                throw e;
            }
            if (!Arrays.equals(read(name), content)) {
                throw new FileAlreadyExistsException(name);
            }
        }
    }

    private void put(String name, byte[] content, Store.Mode mode) throws IOException {
        try (Upload upload = upload(name, mode)) {
            upload.write(content);
            upload.complete();
        }
    }

    public void delete(String name) throws IOException {
        store.delete(path(name));
    }

    public void deleteAll(Collection<String> names) throws IOException {
        for (String name : names) {
            delete(name);
        }
    }

    /** Leaves a folder that holds anything. */
    public void deleteFolder(String name) throws IOException {
        store.deleteFolder(path(name));
    }

    /** Stores with the same root may differ in their credentials, and so only the very same store is equal. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Folder folder && store.equals(folder.store) && prefix.equals(folder.prefix);
    }

    @Override
    public int hashCode() {
        return Objects.hash(store, prefix);
    }

    @Override
    public String toString() {
        return store.locate(prefix);
    }
}
