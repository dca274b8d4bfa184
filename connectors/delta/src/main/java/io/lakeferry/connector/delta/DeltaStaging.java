package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lands each batch, byte for byte, as a data file that no log entry names yet. */
final class DeltaStaging implements Staging {
    private final Folder folder;
    private final Load load;
    private final int split;
    private final int attempt;
    private final List<String> names = new ArrayList<>();
    private @Nullable FileChannel file;
    private long rows;
    private long bytes;
    private boolean finished;

    DeltaStaging(Folder folder, Load load, int split, int attempt) {
        this.folder = folder;
        this.load = load;
        this.split = split;
        this.attempt = attempt;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        DeltaDestination.explaining(folder, () -> {
            if (file == null) {
                String name =
                        DataFileName.of(load, split, attempt, names.size()).toString();
                file = folder.create(name);
                names.add(name);
            }
            ByteBuffer buffer = ByteBuffer.wrap(source, offset, length);
            while (buffer.hasRemaining()) {
                bytes += file.write(buffer);
            }
        });
    }

    @Override
    public void endBatch() {
        rows += DeltaDestination.explained(folder, () -> {
            try (FileChannel complete = requireNonNull(file)) {
                file = null;
                complete.force(false);
            }
            return ParquetFooter.ofStaged(folder, names.get(names.size() - 1), load)
                    .rows();
        });
    }

    @Override
    public StagedSplit finish() {
        if (file != null) {
            throw new IllegalStateException("the last batch has not ended");
        }
        if (!names.isEmpty()) {
            DeltaDestination.explaining(folder, folder::sync);
        }
        finished = true;
        return new StagedSplit(split, attempt, names.size(), rows, bytes);
    }

    @Override
    public void close() {
        DeltaDestination.explaining(folder, () -> {
            if (file != null) {
                file.close();
            }
            for (String name : finished ? List.<String>of() : names) {
                folder.delete(name);
            }
        });
    }
}
