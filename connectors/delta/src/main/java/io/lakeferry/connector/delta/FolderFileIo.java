package io.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.defaults.engine.hadoopio.HadoopInputFile;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Gives Kernel one table's folder under a fixed, plain path. Its stock access goes through Hadoop, which loses racing
 * commits on a local disk, starts a process for each file's permissions, and misreads some folder names.
 */
final class FolderFileIo implements FileIO {
    static final String ROOT = "lakeferry:/table";

    private static final Configuration NO_SETTINGS = new Configuration(false);

    private final Folder folder;

    FolderFileIo(Folder folder) {
        this.folder = folder;
    }

    /** A shallow clone names the files of another table, by absolute path. */
    static String name(String path) {
        return (path + "/").startsWith(ROOT + "/")
                ? path.substring(Math.min(path.length(), ROOT.length() + 1))
                : path.replaceFirst("^file:(//)?", "").replaceFirst("^s3a:", "s3:");
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
        int nameStart = path.lastIndexOf('/') + 1;
        String parent = path.substring(0, nameStart);
        List<Entry> entries = folder.list(name(parent));
        if (entries.isEmpty()) {
            throw new FileNotFoundException(parent);
        }
        return DeltaLog.iterate(entries.stream()
                .filter(entry -> entry.name().compareTo(path.substring(nameStart)) >= 0)
                .map(entry -> status(parent + entry.name(), entry))
                .toList());
    }

    private static FileStatus status(String path, Entry entry) {
        return FileStatus.of(path, entry.size(), entry.modified().toEpochMilli());
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return status(
                path, folder.find(name(path)).orElseThrow(() -> new FileNotFoundException(name(path) + " is missing")));
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    /** Folders are made, durably, along with their first file. */
    @Override
    public boolean mkdirs(String path) {
        return true;
    }

    @Override
    public boolean delete(String path) throws IOException {
        folder.delete(name(path));
        return true;
    }

    @Override
    public Optional<String> getConf(String key) {
        return Optional.empty();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) throws IOException {
        publish(to, folder.read(name(from)), overwrite);
    }

    private void publish(String path, byte[] content, boolean overwrite) throws IOException {
        if (overwrite) {
            folder.replace(name(path), content);
        } else {
            folder.create(name(path), content);
        }
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        // Kernel takes a configuration only from this class, and otherwise parses Hadoop's defaults for each file.
        return new HadoopInputFile(null, null, size) {
            @Override
            public Configuration configuration() {
                return NO_SETTINGS;
            }

            @Override
            public long length() throws IOException {
                return getFileStatus(path).getSize();
            }

            @Override
            public String path() {
                return path;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                try {
                    return new ChannelInput(folder.open(name(path)));
                } catch (NoSuchFileException e) {
                    throw new FileNotFoundException(name(path) + " is missing");
                }
            }
        };
    }

    /** Kernel writes only log entries and checkpoints here, which must appear whole. */
    @Override
    public OutputFile newOutputFile(String path) {
        return new OutputFile() {
            @Override
            public String path() {
                return path;
            }

            @Override
            public PositionOutputStream create(boolean atomic) {
                return new PublishedOnClose(name(path));
            }

            @Override
            public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
                StringBuilder content = new StringBuilder();
                try (lines) {
                    lines.forEachRemaining(line -> content.append(line).append('\n'));
                }
                publish(path, content.toString().getBytes(UTF_8), overwrite);
            }
        };
    }

    private final class PublishedOnClose extends PositionOutputStream {
        private final String name;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private boolean closed;

        PublishedOnClose(String name) {
            this.name = name;
        }

        @Override
        public long getPos() {
            return content.size();
        }

        @Override
        public void write(int value) {
            content.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            content.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                folder.create(name, content.toByteArray());
            }
        }
    }

    private static final class ChannelInput extends SeekableInputStream {
        private final SeekableByteChannel channel;
        private final DataInputStream stream;

        ChannelInput(SeekableByteChannel channel) {
            this.channel = channel;
            this.stream = new DataInputStream(Channels.newInputStream(channel));
        }

        @Override
        public long getPos() throws IOException {
            return channel.position();
        }

        @Override
        public void seek(long position) throws IOException {
            channel.position(position);
        }

        @Override
        public void readFully(byte[] bytes, int offset, int length) throws IOException {
            stream.readFully(bytes, offset, length);
        }

        @Override
        public int read() throws IOException {
            return stream.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return stream.read(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
