package io.lakeferry.cli;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.batches.read.Parallel;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.BatchOutput;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.plan.RowShaper;
import io.lakeferry.core.plan.Verification;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.TableRead;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** All rows of a source table as batches in local files, which last until this is closed. */
public final class SourceSpool implements AutoCloseable {
    /** Small enough to give each processor a share of the comparison. */
    private static final long BATCH_BYTES = 64L << 20;

    private final Path directory;
    private final List<Path> batches = new CopyOnWriteArrayList<>();

    public SourceSpool(Path directory) {
        this.directory = directory;
    }

    /** Returns the load in whose shape the rows are. */
    public Load read(Source source, Verification verification) {
        try (Source.Planned planned =
                source.plan(verification.request(), Runtime.getRuntime().availableProcessors(), new Cancellation())) {
            TableRead read = planned.plan().read();
            Load load = verification.load(planned.plan());
            Parallel.forEach(planned.plan().splits(), split -> {
                try (BatchWriter writer = new BatchWriter(load.columns(), BATCH_BYTES, new Spooling(), rows -> {})) {
                    source.read(read, split, new RowShaper(read.columns(), load, writer), new Cancellation());
                    writer.finish();
                }
            });
            return load;
        }
    }

    public List<Path> batches() {
        return batches;
    }

    private final class Spooling implements BatchOutput {
        private @Nullable OutputStream file;

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (file == null) {
                    Path path = Files.createTempFile(directory, "", ".parquet");
                    batches.add(path);
                    file = new BufferedOutputStream(Files.newOutputStream(path));
                }
                file.write(bytes, offset, length);
            } catch (IOException e) {
                throw failure(e);
            }
        }

        @Override
        public void endBatch() {
            try {
                requireNonNull(file).close();
                file = null;
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    private LakeferryException failure(IOException cause) {
        return ErrorCode.INVALID_SETTING.exception(
                "cannot keep the source's rows in " + directory + ": " + FileErrors.reason(cause),
                "Free some space there, or name another folder with --data-dir.");
    }

    @Override
    public void close() {
        try {
            for (Path batch : batches) {
                Files.deleteIfExists(batch);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
