package io.lakeferry.batches.match;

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
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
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
        try (Source.Planned planned = plan(source, verification.request())) {
            Load load = verification.load(planned.plan());
            spool(source, planned.plan().read(), planned.plan().splits(), load);
            return load;
        }
    }

    /** Reads a destination's table, in the shape of a load. */
    public void readBack(Source destination, TableName table, Load load) {
        try (Source.Planned planned = plan(destination, ReadRequest.everything(new Relation.Table(table)))) {
            TableRead all = planned.plan().read();
            List<SourceColumn> columns = load.columns().stream()
                    .flatMap(wanted -> all.columns().stream()
                            .filter(column -> column.name().equals(wanted.name())))
                    .toList();
            spool(
                    destination,
                    new TableRead(all.relation(), columns, null, all.snapshot()),
                    planned.plan().splits(),
                    load);
        }
    }

    private static Source.Planned plan(Source source, ReadRequest request) {
        return source.plan(request, Runtime.getRuntime().availableProcessors(), new Cancellation());
    }

    private void spool(Source source, TableRead read, List<String> splits, Load load) {
        Parallel.forEach(splits, split -> {
            try (BatchWriter writer = new BatchWriter(load.columns(), BATCH_BYTES, new Spooling(), rows -> {})) {
                source.read(read, split, new RowShaper(read.columns(), load, writer), new Cancellation());
                writer.finish();
            }
        });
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
