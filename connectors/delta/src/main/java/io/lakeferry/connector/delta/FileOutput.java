package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.BatchOutput;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.Upload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Lands each batch, byte for byte, as a data file that no log entry names yet. */
final class FileOutput implements BatchOutput, AutoCloseable {
    private final Folder folder;
    private final IntFunction<String> naming;
    private final List<String> names = new ArrayList<>();
    private @Nullable Upload file;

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
                file = folder.upload(name, Store.Mode.PRIVATE);
                names.add(name);
            }
            file.write(source, offset, length);
        });
    }

    @Override
    public void endBatch() {
        DeltaDestination.explaining(folder, () -> {
            try (Upload ended = requireNonNull(file)) {
                file = null;
                ended.complete();
            }
        });
    }

    List<String> names() {
        return names;
    }

    void finish() {
        if (file != null) {
            throw new IllegalStateException("the last batch has not ended");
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
