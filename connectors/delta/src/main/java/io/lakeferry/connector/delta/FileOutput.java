package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.BatchOutput;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Lands each batch, byte for byte, as a data file that no log entry names yet. */
final class FileOutput implements BatchOutput, AutoCloseable {
    private final Folder folder;
    private final IntFunction<String> naming;
    private final List<String> names = new ArrayList<>();
    private @Nullable FileChannel file;
    /** Headers and footers come a byte at a time. */
    private OutputStream buffered = OutputStream.nullOutputStream();

    /** @param naming gives the name of each file, counted from 0 */
    FileOutput(Folder folder, IntFunction<String> naming) {
        this.folder = folder;
        this.naming = naming;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        DeltaDestination.explaining(folder, () -> {
            if (file == null) {
                String name = naming.apply(names.size());
                file = folder.create(name);
                names.add(name);
                buffered = new BufferedOutputStream(Channels.newOutputStream(file));
            }
            buffered.write(source, offset, length);
        });
    }

    @Override
    public void endBatch() {
        DeltaDestination.explaining(folder, () -> {
            try (FileChannel complete = requireNonNull(file)) {
                file = null;
                buffered.flush();
                complete.force(false);
            }
        });
    }

    List<String> names() {
        return names;
    }

    /** Makes the names of the files durable. They are all in one folder. */
    void finish() {
        if (file != null) {
            throw new IllegalStateException("the last batch has not ended");
        }
        if (!names.isEmpty()) {
            DeltaDestination.explaining(folder, () -> folder.syncFolderOf(names.get(0)));
        }
    }

    @Override
    public void close() {
        DeltaDestination.explaining(folder, () -> {
            if (file != null) {
                file.close();
            }
        });
    }
}
